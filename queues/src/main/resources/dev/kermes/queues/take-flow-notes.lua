-- Deletes the notes that a queue has received, and reads the next ones for it.
--
-- It always counts as a write. Where writes are confirmed on replicas, its confirmation then covers
-- the notes, so none is delivered that a failover could undo and a resent call could leave again.
--
-- effect: drains
-- include: includes/all-keys.lua, includes/flow-children.lua
-- batch: 4
-- call: the queue that the notes are for, the joined ids of those that it received last, and false
--   or the joined ids of those whose children it has refused
-- reply: {the joined ids, the notes, the next queue that has notes waiting or false}

local MOST_NOTES, MOST_BYTES = '128', 65536

local function delete_notes(prefix, joined_ids)
  local members, fields = {}, {}
  for at = 1, #joined_ids, NOTE_ID_BYTES do
    local id = string.sub(joined_ids, at, at + NOTE_ID_BYTES - 1)
    members[#members + 1], fields[#fields + 1] = prefix .. id, NOTE_PREFIX .. id
  end
  if #members > 0 and redis.call('ZREM', queue.notes, unpack(members)) > 0 then
    redis.call('HDEL', queue.index, unpack(fields))
  end
end

local function target_after(prefix)
  local member = unpack(redis.call('ZRANGEBYLEX', queue.notes, '(' .. prefix .. ':', '+', 'LIMIT', '0', '1'))
  return member and string.sub(member, #name_prefix('') + 1, -NOTE_ID_BYTES - 1) or false
end

local function cancel_refused_children(joined_ids)
  -- include: includes/end-attempt.lua
  for at = 1, #joined_ids, NOTE_ID_BYTES do
    local note = redis.call('HGET', queue.index, NOTE_PREFIX .. string.sub(joined_ids, at, at + NOTE_ID_BYTES - 1))
    local kind, packed_offer = unpack(note and cmsgpack.unpack(note) or {})
    if kind == 'ADD' then
      local offer = cmsgpack.unpack(packed_offer)
      local ids, child = unpack(offer), extras_of_child(offer)
      fail_parent(ids[1], record_child_ends({{child[PARENT], ids[1], 'CANCELLED', false}}))
    end
  end
end

local run = for_each_call(function(target, received, refused)
  local prefix, ids, bytes = name_prefix(target), {}, 0
  delete_notes(prefix, received)
  if refused then
    cancel_refused_children(refused)
    delete_notes(prefix, refused)
  end
  for i, member in ipairs(first_members(queue.notes, prefix, MOST_NOTES)) do
    ids[i] = string.sub(member, -NOTE_ID_BYTES)
    bytes = bytes + redis.call('HSTRLEN', queue.index, NOTE_PREFIX .. ids[i])
    if bytes >= MOST_BYTES then break end
  end
  return {table.concat(ids), {}, target_after(prefix)}
end)

-- At a repeat, the notes that another process has delivered since are gone.
local function attach_text(keys, _, replies)
  for _, reply in ipairs(replies) do
    local joined_ids, notes = unpack(reply)
    for at = 1, #joined_ids, NOTE_ID_BYTES do
      local id = string.sub(joined_ids, at, at + NOTE_ID_BYTES - 1)
      notes[#notes + 1] = redis.call('HGET', keys.index, NOTE_PREFIX .. id) or nil
    end
  end
end
