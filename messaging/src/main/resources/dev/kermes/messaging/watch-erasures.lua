-- Lists the erasures that a watcher has yet to deal with. If there are none, it notes that the watcher
-- is up to date.
--
-- It goes by what the log holds, not by the watcher's position. A failover may have undone that
-- position, and a new primary whose clock is behind then gives out lower ones.
--
-- effect: repeats
-- include: includes/each-call.lua, includes/erasures.lua
-- call: the key of the log, the watcher's id, its position, the digest of the last erasure that it
--       read ('' if there is none, false if it is closing), that erasure's position
-- reply: {the position that it has reached, each erasure's digest and position}

local ERASURES_PER_CALL, RENEW_AFTER = 500, 2000

-- Stands in the log like an erasure, but is nobody's digest.
local HIGHEST_POSITION = 'highest'

local function note_position(log, watcher, position)
  -- A removal comes first, so that this runs on a full Redis too.
  redis.call('ZREM', log, '')
  redis.call('ZADD', log, digits(-position), watcher)
  remove_outdated(log)
  return {position, {}}
end

-- Its row stays, since it may start again while the tokens that it issued are valid. Later erasures
-- must come after those tokens, even if the clock has been set back.
local function note_closing(log, watcher, position)
  local reply = note_position(log, watcher, now() - WATCHER_TIMEOUT)
  if position > math.max(now(), score_at(log, -1)) then redis.call('ZADD', log, digits(position), HIGHEST_POSITION) end
  return reply
end

local run = each_call(function(_, _, log_index, watcher, position, last_digest, last_position)
  local log = KEYS[log_index]
  if not last_digest then return note_closing(log, watcher, position) end

  local noted = -tonumber(redis.call('ZSCORE', log, watcher) or 0)
  local goes_on = last_position > noted and tonumber(redis.call('ZSCORE', log, last_digest) or 0) == last_position
  local after = goes_on and last_position or noted
  local found = redis.call('ZRANGEBYSCORE', log, digits(after + 1), '+inf', 'WITHSCORES', 'LIMIT', 0, ERASURES_PER_CALL)
  for i = 2, #found, 2 do found[i] = tonumber(found[i]) end
  if #found > 0 then return {found[#found], found} end

  if noted >= position and noted > now() - RENEW_AFTER then return {noted, {}} end
  return note_position(log, watcher, math.max(now(), position))
end)
