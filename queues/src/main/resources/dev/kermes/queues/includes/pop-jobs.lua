-- Takes ready jobs from a queue that has priorities, limit keys, large jobs or cancelled ids.
--
-- include: includes/end-attempt.lua, includes/child-gaps.lua

local function pop_ranked(ids, count, highest_score)
  if #ids == count then return end
  local found =
    redis.call('ZRANGEBYSCORE', queue.ranked, '-inf', highest_score, 'LIMIT', '0', count - #ids)
  if #found > 0 then redis.call('ZREMRANGEBYRANK', queue.ranked, '0', #found - 1) end
  for _, id in ipairs(found) do ids[#ids + 1] = id end
end

local function pop_by_priority(count)
  if redis.call('EXISTS', queue.ranked) == 0 then return redis.call('LPOP', queue.ready, count) or {} end
  local ids = {}
  pop_ranked(ids, count, '(0')
  if #ids < count then
    for _, id in ipairs(redis.call('LPOP', queue.ready, count - #ids) or {}) do ids[#ids + 1] = id end
  end
  pop_ranked(ids, count, '+inf')
  return ids
end

local function pop_next(count)
  if redis.call('EXISTS', queue.keyed) == 0 then return pop_by_priority(count) end
  -- include: includes/pop-by-limit-key.lua
  return pop_in_turn(count, pop_by_priority)
end

-- For a queue with large jobs, or with gaps: the ids of cancelled jobs. It bounds the reply's size
-- and the gaps passed, and also returns whether it found the end of the queue.
local function pop_checking_each(count)
  local largest = meta_number('largest') or SMALL_BYTES
  local ids, gaps, emptied = {}, {}, false
  while #ids < count and reply_bytes_left > 0 and #gaps < 256 and not emptied do
    local step = math.min(count - #ids, math.ceil(reply_bytes_left / largest))
    local found = pop_next(step)
    emptied = #found < step
    for _, id in ipairs(found) do
      local size = redis.call('HSTRLEN', queue.jobs, id)
      if size == 0 then gaps[#gaps + 1] = id else ids[#ids + 1] = id end
      reply_bytes_left = reply_bytes_left - size
    end
  end
  forget_gaps(gaps)
  if #gaps > 0 and redis.call('HINCRBY', queue.meta, 'gaps', -#gaps) == 0 then
    redis.call('HDEL', queue.meta, 'gaps')
  end
  if emptied and redis.call('EXISTS', queue.jobs) == 0 then redis.call('HDEL', queue.meta, 'largest') end
  return ids, emptied
end
