-- Removes a job that has not started, and has its pending children cancelled too.
--
-- include: includes/job-state.lua, includes/end-attempt.lua, includes/child-gaps.lua

-- How long the cursor of a page of ready jobs keeps its place.
local PAGING_MILLIS = 3600000

-- Without this bound, a queue that is listed but not claimed from would grow with each job that is
-- enqueued and cancelled.
local MOST_GAPS_FOR_PAGING = 10000

-- Searching a long list would hold Redis up, so this looks only near its ends.
local function remove_near_an_end(id)
  if redis.call('LPOS', queue.ready, id, 'RANK', '-1', 'MAXLEN', '1000') then
    return redis.call('LREM', queue.ready, '-1', id)
  end
  return redis.call('LPOS', queue.ready, id, 'MAXLEN', '1000') and redis.call('LREM', queue.ready, '1', id)
end

-- Returns how many it has dropped. The job that is being cancelled still has its body.
local function drop_gaps_at_head(gaps, cancelled_id)
  local dropped = {}
  while #dropped < math.min(gaps, 16) do
    local id = redis.call('LINDEX', queue.ready, '0')
    if not id or id ~= cancelled_id and redis.call('HEXISTS', queue.jobs, id) == 1 then break end
    dropped[#dropped + 1] = redis.call('LPOP', queue.ready)
  end
  forget_gaps(dropped)
  return #dropped
end

-- An id that stays is a gap, which claims pass over. While someone pages through the list, any id may be
-- where their next page begins, so only the head can go.
local function remove_from_list(id, job)
  push_arrivals()
  local gaps = meta_number('gaps') or 0
  local keeps_place = gaps < MOST_GAPS_FOR_PAGING and math.abs(now() - (meta_number('pagedAt') or 0)) < PAGING_MILLIS
  if keeps_place or not remove_near_an_end(id) then
    gaps = gaps + 1
    if job[PARENT] then remember_child_gap(id) end
  end
  if gaps == 0 then return end
  -- The gaps of children must be forgotten one by one.
  if gaps == redis.call('LLEN', queue.ready) and not has_child_gaps() then
    redis.call('UNLINK', queue.ready)
    gaps = 0
  end
  gaps = gaps - drop_gaps_at_head(gaps, id)
  if gaps > 0 then redis.call('HSET', queue.meta, 'gaps', digits(gaps)) else redis.call('HDEL', queue.meta, 'gaps') end
end

local function remove_from_keyed(id, key, position)
  redis.call('ZREM', queue.keyed, sorted_member(key, position, id))
  if #first_members(queue.keyed, name_prefix(key), '1') == 0 then redis.call('ZREM', queue.turns, key) end
  if redis.call('EXISTS', queue.keyed) == 0 then redis.call('DEL', queue.turns) end
end

-- Returns whether there was such a job.
local function cancel_job(id)
  if redis.call('HEXISTS', queue.jobs, id) == 0 then return false end
  local job = load_extras(id)
  local state = state_of(id, job)
  if state == 'ACTIVE' or state == 'DEAD' then return false end
  if state == 'WAITING' then
    redis.call('ZREM', queue.waiting, id)
  elseif state == 'HELD' then
    redis.call('ZREM', queue.held, sorted_member(group_of(job), job[GROUP_POSITION], id))
  elseif redis.call('ZREM', queue.delayed, id) + redis.call('ZREM', queue.ranked, id) == 0 then
    local key = limit_key_of(job)
    if key then remove_from_keyed(id, key, job[KEY_POSITION]) else remove_from_list(id, job) end
    revoke_admission(job)
  end
  release_key_and_group(id, job)
  discard_job(id, job)
  return true
end
