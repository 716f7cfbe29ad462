-- One sorted set tells every ErasureWatcher who has been erased. An erased user's digest has the
-- erasure's position as its score. A watcher's id has the negative of the position up to which it has
-- dealt with all erasures. A position is a time in milliseconds, moved on where that is needed to
-- keep the order.

-- A watcher that has been silent for this long is not waited for.
local WATCHER_TIMEOUT = 10000

-- A day, for which a chat token can last, and an hour for clocks that differ.
local ERASURE_LIFE = 90000000

local function score_at(log, rank)
  local _, score = unpack(redis.call('ZRANGE', log, rank, rank, 'WITHSCORES'))
  return tonumber(score or 0)
end

-- Removes old erasures and the watchers that have long been silent. It may empty the key.
local function remove_outdated(log)
  redis.call('ZREMRANGEBYSCORE', log, digits(ERASURE_LIFE - now()), digits(now() - ERASURE_LIFE))
end
