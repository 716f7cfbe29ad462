-- Sends a ping or its answer to another handle. WriterPings.java says why.
--
-- effect: repeats
-- columns: 3
-- call: a key in the channel's slot, the channel, the message
-- reply: true

local function run(_, _, _, topics, messages)
  local replies = {true}
  for i = 1, #topics do
    publish(topics[i], messages[i])
    replies[i] = true
  end
  return replies
end
