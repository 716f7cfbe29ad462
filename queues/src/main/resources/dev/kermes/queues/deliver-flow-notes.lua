-- Applies another queue's notes and records which, unless another process has delivered some since
-- this one read the record. It runs on a full Redis too, so that flows can finish there.
--
-- A queue that is being deleted adds no children. It then records nothing, and the sender cancels them.
-- The other notes are safe to apply twice.
--
-- effect: drains
-- include: includes/all-keys.lua, includes/add-jobs.lua, includes/cancel.lua, includes/deletion.lua
-- include: includes/transfers.lua
-- batch: 1
-- call: the source, the record that the sender knows, the notes' joined ids, the notes, and the
--   settings with which to create this queue
-- reply: {the record, whether notes wait for delivery from this queue, whether children were refused}

-- After a failover without confirmOnReplicas, a note can come a second time. A job must still never be
-- in two places.
local function add_unless_present(offer)
  local ids = unpack(offer)
  if redis.call('HEXISTS', queue.jobs, ids[1]) == 1 then return end
  for i, id in ipairs(ids) do
    if is_child_gap(id) or i > 1 and redis.call('HEXISTS', queue.jobs, id) == 1 then
      -- The child has ended, and the failover may have undone the note that said so.
      return tell_parent(ids[1], extras_of_child(offer), 'CANCELLED', false)
    end
  end
  start_adding_without_limit()
  add_offer(offer)
  store_added_jobs()
  redis.call('HSET', queue.meta, 'latestChild', ids[1])
end

-- Returns true if it refuses the note.
local function apply_note(settings, is_deleting, kind, ...)
  if kind == 'ADD' then
    if is_deleting then return true end
    redis.call('SET', queue.settings, settings, 'NX')
    add_unless_present((cmsgpack.unpack((...))))
  elseif kind == 'END' then
    local _, child_id = ...
    fail_parent(child_id, record_child_ends({{...}}))
  else
    cancel_job(...)
  end
end

local run = for_each_call(function(source, known, ids, notes, settings)
  local record = last_transfer(source)
  if record ~= known then return {record, false, false} end
  local is_deleting, has_refused = refuses_children(), false
  for _, note in ipairs(notes) do
    has_refused = apply_note(settings, is_deleting, unpack((cmsgpack.unpack(note)))) or has_refused
  end
  if has_refused then return {record, has_notes, true} end
  -- Notes for a queue that was deleted must not leave a key behind. Repeating them changes nothing.
  if redis.call('EXISTS', queue.settings) == 1 then record_transfer(source, ids) end
  return {ids, has_notes, false}
end)
