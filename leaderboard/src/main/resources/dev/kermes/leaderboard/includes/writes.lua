-- Changes a table. Call begin_writes, then apply or take_off, then end_writes.
--
-- The sorted sets change at once, so that each call's ranks are read from the true state. The hash
-- of stamps is read and written once for the batch. Its field '' holds the latest stamp.
--
-- include: includes/ranks.lua

-- members begins with '', which is no member's name.
local function begin_writes(t, members)
  local found, held = look_up(t, members), {}
  for i = 2, #members do held[members[i]] = found[i] end
  t.held = held
  if t.stamped then t.stamps, t.sequence = {'', false}, found[1] and struct.unpack(STAMP, found[1]) or 0 end
end

-- Call it while the member still has that key.
local function leave_level(t, held)
  if redis.call('ZCOUNT', t.scores, held, held) == 1 then
    redis.call('ZREM', t.index, struct.pack('>d', tonumber(held)))
  end
end

local function take_off(t, member, held)
  t.size = size_of(t) - 1
  if t.dense then leave_level(t, held) end
  redis.call('ZREM', t.scores, t.stamped and held .. member or member)
  t.held[member], t.shrunk = false, true
end

local function end_writes(t)
  if not t.stamped then return end
  if t.size == 0 then return redis.call('UNLINK', t.index) end
  if t.changed then
    t.stamps[2] = t.stamps[#t.stamps]
    redis.call('HSET', t.index, unpack(t.stamps))
  end
  if t.shrunk then
    local gone = {}
    for member, held in pairs(t.held) do
      if not held then gone[#gone + 1] = member end
    end
    redis.call('HDEL', t.index, unpack(gone))
  end
end
