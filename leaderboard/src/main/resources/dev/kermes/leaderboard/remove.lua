-- Takes a member off every target. Calls go alone, since one may empty a key that the next reads.
--
-- effect: drains
-- include: includes/tables.lua, includes/writes.lua
-- batch: 1
-- call: member
-- reply: {how many tables held it}

local function run(_, params, calls)
  local member, tables, removed = calls[1][1], {}, 0
  for i, target in ipairs(params[7]) do
    local t, moved = open_table(params, target)
    if not t then return {moved} end
    tables[i] = t
  end
  for _, t in ipairs(tables) do
    begin_writes(t, {'', member})
    if t.held[member] then
      take_off(t, member, t.held[member])
      end_writes(t)
      removed = removed + 1
    end
  end
  return {{removed}}
end
