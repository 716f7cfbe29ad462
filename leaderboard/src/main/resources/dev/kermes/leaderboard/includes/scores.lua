-- Gives one table a run of scores, under the update rule and the cap.
--
-- include: includes/writes.lua
--
-- batch  {columns: the calls' members, then their keys, then their ids; count; replies; update; cap}
--
-- A placing is a string, which is cheaper than a table: the key, the rank (negative if it missed
-- the cap), the earlier key and rank (0 if none), and the period.

local BEST, SUM = 0, 2
local LIMIT = 9007199254740991

-- Adding first could round a sum back to the limit. Near it, this subtraction is exact.
local function overflows(a, b)
  if (a < 0) ~= (b < 0) then return false end
  a, b = math.abs(a), math.abs(b)
  return math.min(a, b) > LIMIT - math.max(a, b)
end

-- Returns a newcomer's rank if it misses the cap. Otherwise nil, and whom it pushes off, if anyone.
local function face_cap(t, key, cap)
  local last
  if size_of(t) >= cap then
    local row = redis.call('ZRANGE', t.scores, '-1', '-1', 'WITHSCORES')
    if key >= tonumber(row[2]) then return -rank_for(t, text(key)) end
    last = t.stamped and {row[1]:sub(STAMP_BYTES + 1), row[1]:sub(1, STAMP_BYTES)} or row
  end
  t.size = t.size + 1
  return nil, last
end

-- Returns the member's new rank and its earlier one, if the table is reported.
local function put_unstamped(t, member, key, held)
  local key_text, old_rank = text(key), held and t.reported and rank_for(t, held) or 0
  if t.dense then
    redis.call('ZADD', t.index, key_text, struct.pack('>d', key))
    if held then leave_level(t, held) end
  end
  redis.call('ZADD', t.scores, key_text, member)
  t.held[member], t.changed = key_text, true
  return t.reported and rank_for(t, key_text), old_rank
end

-- Applies the calls from..to, and adds each placing to its reply. It stops before a sum that would
-- overflow. Returns the last call that it applied.
--
-- This is the hottest loop, and each of Lua's steps shows: so it keeps to locals, and writes the
-- default tie rule's layout itself.
local function apply(t, batch, from, to)
  local call, pack, read = redis.call, struct.pack, struct.unpack
  local columns, count, replies, cap = batch.columns, batch.count, batch.replies, batch.cap
  local adds, keeps_best = batch.update == SUM, batch.update == BEST
  local scores, holds, reported, period = t.scores, t.held, t.reported, t.period
  local stamps, sequence, written = t.stamps, t.sequence, t.stamps and #t.stamps
  for i = from, to do
    local member, key = columns[i], columns[count + i]
    local held, old, old_rank, rank, pushed_off = holds[member], 0, 0, nil, nil
    if held then
      old = stamps and read('>d', held, KEY_AT) or tonumber(held)
      if adds then
        key = old + key
        if (key >= LIMIT or key <= -LIMIT) and overflows(old, columns[count + i]) then
          to = i - 1
          break
        end
      end
      -- An unchanged score keeps its place in a tie.
      if key == old or keeps_best and key > old then
        old_rank = reported and rank_of(t, member, held) or 0
        key, rank = old, old_rank
      end
    elseif cap then
      rank, pushed_off = face_cap(t, key, cap)
    end

    if not rank and stamps then
      sequence, written = sequence + 1, written + 2
      local stamp = pack(STAMP, sequence, key)
      local name, old_name = stamp .. member, held and held .. member
      if held and reported then old_rank = call('ZRANK', scores, old_name) + 1 end
      call('ZADD', scores, key, name)
      if held then call('ZREM', scores, old_name) end
      if reported then rank = call('ZRANK', scores, name) + 1 end
      stamps[written - 1], stamps[written], holds[member] = member, stamp, stamp
    elseif not rank then
      rank, old_rank = put_unstamped(t, member, key, held)
    end
    if pushed_off then take_off(t, pushed_off[1], pushed_off[2]) end

    if reported then
      local earlier, packed = replies[i], pack('>ddddBc0', key, rank, old, old_rank, #period, period)
      replies[i] = earlier and earlier .. packed or packed
    end
  end
  if sequence ~= t.sequence then t.sequence, t.changed = sequence, true end
  return to
end
