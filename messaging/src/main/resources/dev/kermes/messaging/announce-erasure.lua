-- Logs that a user is being erased, unless there has been no watcher for as long as the log lasts.
--
-- effect: drains
-- include: includes/each-call.lua, includes/erasures.lua
-- batch: 1
-- call: the key of the log, the user's digest, a position that it must come after or 0
-- reply: the erasure's position, or false

local run = each_call(function(_, _, log_index, digest, after)
  local log = KEYS[log_index]
  local latest_watched = math.max(-score_at(log, 0), after)
  local position = latest_watched > now() - ERASURE_LIFE and math.max(now(), latest_watched, score_at(log, -1)) + 1
  if position then redis.call('ZADD', log, digits(position), digest) end
  remove_outdated(log)
  return position
end)
