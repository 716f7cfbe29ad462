-- Reads the tokens of stamps and entries, without copying the entries' values.
--
-- effect: reads
-- include: includes/key-states.lua
-- batch: 512
-- call: keys
-- reply: for each key its header, or ''. A guarded generation comes whole, with its writers.

local function run(_, _, calls)
  local replies = {false}
  for i, keys in ipairs(calls) do
    local headers = {false}
    for j = 1, #keys do
      local header = redis.call('GETRANGE', KEYS[keys[j]], '0', HEADER_END)
      headers[j] = string.sub(header, 1, 2) == GUARDED_STAMP and redis.call('GET', KEYS[keys[j]]) or header
    end
    replies[i] = headers
  end
  return replies
end
