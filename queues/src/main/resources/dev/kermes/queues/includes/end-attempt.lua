-- The ways in which an attempt or a job ends. The job must already be out of its former place.
--
-- include: includes/flow-parents.lua, includes/expiring-index.lua

-- The index has the number of active jobs of each limit key.
local ACTIVE_PREFIX = 'a'

-- A key is listed once for each of its jobs that has stopped being active.
local function free_slots(keys)
  local fields, left, changed, emptied = {}, {}, {}, {}
  for i = 1, #keys do fields[i] = ACTIVE_PREFIX .. keys[i] end
  local counts = redis.call('HMGET', queue.index, unpack(fields))
  for i = 1, #fields do
    -- With many keys, most have just this one active job.
    if counts[i] == '1' then
      emptied[#emptied + 1] = fields[i]
    else
      left[fields[i]] = (left[fields[i]] or counts[i] or 0) - 1
    end
  end
  for field, count in pairs(left) do
    if count > 0 then append_pair(changed, field, digits(count)) else emptied[#emptied + 1] = field end
  end
  call_unless_empty('HSET', queue.index, changed)
  call_unless_empty('HDEL', queue.index, emptied)
  if redis.call('ZCOUNT', queue.turns, '+inf', '+inf') == 0 then return end
  for _, key in ipairs(keys) do
    if redis.call('ZSCORE', queue.turns, key) == 'inf' then
      redis.call('ZADD', queue.turns, digits(FIRST_TURN + next_sequence()), key)
      wakes_workers = true
    end
  end
end

local function revoke_admission(job)
  if job[LOST_LEASES] ~= ADMITTED_SUSPECT then return end
  job[LOST_LEASES] = LOST_LEASES_OF_A_SUSPECT
  free_slots({SUSPECTS_KEY})
end

-- For every job that stops being active.
local function free_slot_of_key(job)
  local key = limit_key_of(job)
  if key then free_slots({key}) end
  revoke_admission(job)
end

local function announce_end(id, job)
  if job[IS_AWAITED] then publish(topic, 'ended:' .. id) end
end

-- Frees the job's unique key, and lets the next job of its group run.
local function release_key_and_group(id, job)
  if job[UNIQUE_KEY] then
    local field = UNIQUE_PREFIX .. job[UNIQUE_KEY]
    local entry = redis.call('HGET', queue.index, field)
    if entry and string.sub(entry, INDEX_TEXT_START) == id then redis.call('HDEL', queue.index, field) end
  end
  local group = group_of(job)
  if group and is_current_of_group(id, group) then advance_group(group) end
end

local function delete_job(id, job)
  redis.call('HDEL', queue.jobs, id)
  local fields = {id, error_field(id), progress_field(id)}
  for position = 1, job[CHILDREN] or 0 do fields[#fields + 1] = child_field(id, position) end
  redis.call('HDEL', queue.extras, unpack(fields))
end

local function count_failure(id, job, error)
  job[FAILURES] = job[FAILURES] + 1
  redis.call('HSET', queue.extras, error_field(id), error)
end

-- A death's score is its time in microseconds, made unique so that a listener can follow them.
local function mark_dead(id, job)
  local score = digits(math.max(now() * 1000, (meta_number('lastDeath') or 0) + 1))
  redis.call('HSET', queue.meta, 'lastDeath', score)
  redis.call('HINCRBY', queue.meta, 'dead', '1')
  redis.call('ZADD', queue.dead, score, id)
  save_extras(id, job)
  release_key_and_group(id, job)
  if job[DEBOUNCE_KEY] and redis.call('HEXISTS', queue.index, GROUP_PREFIX .. group_of(job)) == 0 then
    redis.call('HSET', queue.index, DEAD_LATEST_PREFIX .. job[DEBOUNCE_KEY], id)
  end
  publish(topic, 'dead')
  announce_end(id, job)
  if is_optional_child(job) then tell_parent(id, job, 'DEAD', false) end
end

-- Takes what record_child_ends returned.
local function fail_parent(child_id, id, job)
  if not id then return end
  redis.call('HSET', queue.extras, error_field(id),
    'Its child ' .. child_id .. ' was cancelled or deleted. Retry this job to run it without that child.')
  mark_dead(id, job)
end

-- Notes serve for the children in this queue too, so that one script never walks a whole tree. The
-- pending children are among the latest.
local function cancel_children(id, job)
  local position, pending = job[CHILDREN], job[PENDING_CHILDREN]
  while pending > 0 do
    local packed = redis.call('HGET', queue.extras, child_field(id, position))
    local target, child_id, outcome = unpack((cmsgpack.unpack(packed)))
    if not outcome then
      leave_note(target or THIS_QUEUE, {'CANCEL', child_id})
      pending = pending - 1
    end
    position = position - 1
  end
end

-- For a job that is cancelled, or deleted when dead. Nobody would read its children's results.
local function discard_job(id, job)
  if job[PENDING_CHILDREN] then cancel_children(id, job) end
  delete_job(id, job)
  announce_end(id, job)
  if job[PARENT] then fail_parent(id, tell_parent(id, job, 'CANCELLED', false)) end
end

-- These are also in QueueStore.java.
local DEFAULT_MAX_ATTEMPTS, DEFAULT_FIRST_BACKOFF, DEFAULT_MAX_BACKOFF = 10, 1000, 3600000

local function retry_or_mark_dead(id, job, error)
  count_failure(id, job, error)
  local max_attempts, first_backoff, max_backoff =
    unpack(redis.call('HMGET', queue.meta, 'maxAttempts', 'firstBackoff', 'maxBackoff'))
  local attempts_left = (job[MAX_ATTEMPTS] or tonumber(max_attempts) or DEFAULT_MAX_ATTEMPTS) - job[FAILURES]
  if attempts_left <= 0 then return mark_dead(id, job) end
  -- A job that has lost its lease must not spend its last attempt beside the cause.
  if attempts_left == 1 and job[LOST_LEASES] then job[LOST_LEASES] = LOST_LEASES_OF_A_SUSPECT end
  local doubled = (tonumber(first_backoff) or DEFAULT_FIRST_BACKOFF) * 2 ^ math.min(job[FAILURES] - 1, 50)
  local longest = math.min(doubled, tonumber(max_backoff) or DEFAULT_MAX_BACKOFF)
  -- Before Redis 7, math.random gives every script the same numbers.
  local chance = tonumber(string.sub(redis.sha1hex(id .. job[FAILURES]), 1, 6), 16) / 2 ^ 24
  job[READY_AT] = now() + math.ceil(longest * (1 + chance) / 2)
  place_job(id, job)
end
