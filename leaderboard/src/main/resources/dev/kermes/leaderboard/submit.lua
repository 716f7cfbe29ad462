-- Applies scores, as if one call after another. Each goes into all targets or none.
--
-- effect: adds
-- include: includes/tables.lua, includes/scores.lua, includes/ids.lua
-- batch: 256
-- joined: 3
-- call: member, key, id or false
-- reply: a placing for each reported table, joined; or {status, those}, or {refusal, period}

local DUPLICATE, OPENED_PERIOD = 1, 2
local FROZEN, OVERFLOW, UNBORN = -2, -3, -4

local function overflow(tables, member, key)
  for i = 1, #tables do
    local t = tables[i]
    local held = t.held[member]
    if held and overflows(key_of(t, held), key) then return {OVERFLOW, t.period} end
  end
end

-- Whether every sum would stay far from the limit, even if one member got all of the batch's scores.
local function clear_of_limit(tables, batch)
  local room = LIMIT / 2
  for i = batch.count + 1, 2 * batch.count do room = room - math.abs(batch.columns[i]) end
  for _, t in ipairs(tables) do
    for _, held in pairs(t.held) do
      if math.abs(held and key_of(t, held) or 0) >= room then return false end
    end
  end
  return true
end

-- For calls whose fate hangs on more than one table, or on an earlier call's reply.
local function apply_in_turn(tables, batch, from, known, closed)
  local columns, count, replies, sums = batch.columns, batch.count, batch.replies, batch.update == SUM
  for i = from, count do
    local member, key, id = columns[i], columns[count + i], columns[2 * count + i]
    local earlier = id and known[id[1]]
    replies[i] = earlier and {DUPLICATE, earlier} or closed or sums and overflow(tables, member, key)
    if not replies[i] then
      for j = 1, #tables do apply(tables[j], batch, i, i) end
      if id then known[id[1]] = replies[i] end
    end
  end
end

local function run(_, params, calls)
  local columns, grace, targets = calls[1], params[4], params[7]
  local count, tables, replies, closed = #columns / 3, {}, {}, nil
  local members = {'', unpack(columns, 1, count)}
  for i = 1, #targets do
    local t, moved = open_table(params, targets[i])
    if not t then return same_for_all(count, moved) end
    if t.unborn then closed = {UNBORN, t.period} end
    if grace and t.ends and now() >= t.ends + grace then closed = closed or {FROZEN, t.period} end
    begin_writes(t, members)
    tables[i] = t
  end

  local batch = {columns = columns, count = count, replies = replies, update = params[2], cap = params[3]}
  local known, repeats = recall(batch)
  local sums_may_split = batch.update == SUM and #tables > 1 and not clear_of_limit(tables, batch)
  local last = 0
  if not (closed or repeats or sums_may_split) then
    for i = 1, #tables do last = apply(tables[i], batch, 1, count) end
  end
  if last < count then apply_in_turn(tables, batch, last + 1, known, closed) end
  if known then remember(batch) end

  -- A period's first score is one caller's cue to sweep old periods.
  local opened = 0
  for i = 1, #tables do
    local t = tables[i]
    end_writes(t)
    if t.ends and t.changed then
      opened = opened + redis.call('ZADD', KEYS[params[5]], text(t.ends + t.retention), t.period)
    end
  end
  if opened > 0 then
    local i = 1
    while type(replies[i]) == 'table' do i = i + 1 end
    replies[i] = {OPENED_PERIOD, replies[i]}
  end
  return replies
end
