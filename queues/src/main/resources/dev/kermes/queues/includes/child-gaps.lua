-- The gaps in `ready` that cancelled children have left. A failover can repeat the note that added
-- such a child, and its gap would then come to life as a second copy. So the index has a field for
-- each of these gaps, and meta.childGaps counts them.
--
-- include: includes/current-queue.lua

local CHILD_GAP_PREFIX = 'c'

local function remember_child_gap(id)
  redis.call('HSET', queue.index, CHILD_GAP_PREFIX .. id, '')
  redis.call('HINCRBY', queue.meta, 'childGaps', '1')
end

local function is_child_gap(id)
  return redis.call('HEXISTS', queue.index, CHILD_GAP_PREFIX .. id) == 1
end

local function has_child_gaps()
  return meta_number('childGaps') ~= nil
end

-- For gaps of any kind that have left the list.
local function forget_gaps(ids)
  if #ids == 0 or not has_child_gaps() then return end
  local fields = {}
  for i = 1, #ids do fields[i] = CHILD_GAP_PREFIX .. ids[i] end
  local removed = redis.call('HDEL', queue.index, unpack(fields))
  if removed > 0 and redis.call('HINCRBY', queue.meta, 'childGaps', -removed) == 0 then
    redis.call('HDEL', queue.meta, 'childGaps')
  end
end
