-- Takes jobs out of `dead`.
--
-- include: includes/all-keys.lua, includes/end-attempt.lua
-- batch: 1

-- Discarding a parent takes several commands for each child, so a call ends once it has seen this many.
local MOST_CHILDREN = 500

-- Returns whether a later job has been enqueued under this one's debounce key.
local function leave_debounce_key(id, job)
  if not job[DEBOUNCE_KEY] then return false end
  local field = DEAD_LATEST_PREFIX .. job[DEBOUNCE_KEY]
  if redis.call('HGET', queue.index, field) ~= id then return true end
  redis.call('HDEL', queue.index, field)
  return false
end

-- Makes a run function whose call is an id, or false and the highest score to take. The action gets
-- each id, its extras, and whether the job is outdated. The reply is {how many jobs the action was
-- given, whether notes wait for delivery}. Call again until that number is 0.
local function for_each_dead_job(action)
  return for_each_call(function(id, highest_score)
    local ids = id and {id}
      or redis.call('ZRANGEBYSCORE', queue.dead, '-inf', highest_score, 'LIMIT', '0', '128')
    local count, children = 0, 0
    for _, each in ipairs(ids) do
      if children >= MOST_CHILDREN or redis.call('ZREM', queue.dead, each) == 0 then break end
      redis.call('HINCRBY', queue.meta, 'dead', '-1')
      local job = load_extras(each)
      count, children = count + 1, children + (job[CHILDREN] or 0)
      action(each, job, leave_debounce_key(each, job))
    end
    return {count, has_notes}
  end)
end
