-- Reads the id of the node's history of writes. Redis takes a new one when it is promoted or restarted.
--
-- effect: reads
-- call: any key of the node
-- reply: the id, or '' where INFO is denied or hides it

local function run(_, _, calls)
  local info = redis.pcall('INFO', 'replication')
  local id = type(info) == 'string' and string.match(info, 'master_replid:(%x+)') or ''
  for i = 1, #calls do calls[i] = id end
  return calls
end
