-- Returns each call's arguments, and how many calls were joined.
--
-- effect: reads
-- joined: 2

local function run(_, _, calls)
  local all, replies = calls[1], {}
  local count = #all / 2
  for i = 1, count do replies[i] = {all[i], all[count + i], count} end
  return replies
end
