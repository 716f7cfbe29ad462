-- A parent's record of its children, and the notes by which queues tell each other about them.
--
-- A child's PARENT is {queue, id, the child's position, whether it is optional}. A parent has the
-- number of its CHILDREN, and of its PENDING_CHILDREN until none is left. Each child has a field
-- beside the parent's extras: {queue, id, outcome, result}. A queue of false is this one.
--
-- A note's id is a sequence number, for the order, and a time, so that no id comes twice even if the
-- sequence restarts. `notes` sorts them by the queue that they are for, and the index has their text.
--
-- include: includes/place-job.lua

local NOTE_PREFIX, NOTE_ID_BYTES, THIS_QUEUE = 'n', 32, ''

-- How soon a worker delivers the notes of a process that did not live to do so.
local NOTE_RETRY_MILLIS = 1000

local function child_field(id, position)
  return id .. ':' .. position
end

-- The notes are those that deliver-flow-notes.lua takes.
local function leave_note(target, note)
  local member = sorted_member(target, next_sequence(), string.format('%016.0f', now_micros()))
  redis.call('HSET', queue.index, NOTE_PREFIX .. string.sub(member, -NOTE_ID_BYTES), cmsgpack.pack(note))
  redis.call('ZADD', queue.notes, '0', member)
  note_due_time(now() + NOTE_RETRY_MILLIS)
  has_notes = true
end

-- The offer in a note starts with the child, which its descendants in the same queue follow.
local function extras_of_child(offer)
  local _, _, options = unpack(offer)
  return (unpack(options[1]))
end

local function place_waiting(id, job)
  save_extras(id, job)
  redis.call('ZADD', queue.waiting, next_sequence(), id)
end

-- Each child is {queue, id, the packed offer that adds it to another queue or false}.
local function wait_for_children(id, job, children)
  local earlier, fields = job[CHILDREN] or 0, {}
  for i, child in ipairs(children) do
    local target, child_id, offer = unpack(child)
    fields[2 * i - 1] = child_field(id, earlier + i)
    fields[2 * i] = cmsgpack.pack({target, child_id, false, false})
    if target then leave_note(target, {'ADD', offer}) end
  end
  redis.call('HSET', queue.extras, unpack(fields))
  set_field(job, CHILDREN, earlier + #children)
  set_field(job, PENDING_CHILDREN, #children)
  place_waiting(id, job)
end
