-- Adds a writer to a generation, renews it, or removes it. The generation keeps its token, and
-- expires at the first of its writers' deadlines. WriteCrashInvalidator.java says why.
--
-- effect: drains
-- include: includes/write-locks.lua
-- include: includes/open-writes.lua
-- params: topic, change_times, generation_field
-- columns: 5
-- call: the generation's key, its change number, the writer, the guard's milliseconds or false to
--       remove it, and the milliseconds that a generation without writers must last
-- reply: true

local function run(_, params, keys, change_numbers, writers, guard_lifetimes, stamp_lifetimes)
  local replies = {true}
  for i = 1, #keys do
    local key, writer = KEYS[keys[i]], GUARD_PREFIX .. writers[i]
    local state, token = parse_header(redis.call('GETRANGE', key, '0', HEADER_END))
    local is_locked = state == LOCK or state == CONTESTED_LOCK
    local listed, is_listed, has_lapsed = '', false, state ~= STAMP
    if is_locked or state == GUARDED_STAMP then listed, is_listed, has_lapsed = read_writers(key, writer) end
    if guard_lifetimes[i] then listed = with_writer(listed, writer, guard_lifetimes[i]) end
    -- Near caches ping no one, so they must drop their copies.
    if guard_lifetimes[i] and not is_listed then publish(params.topic, change_numbers[i]) end
    if has_lapsed or is_locked then token = new_token(string.sub(writers[i], 1, NONCE_BYTES)) end

    if listed == '' then
      redis.call('SET', key, STAMP .. token, 'PX', digits(2 * stamp_lifetimes[i]))
    else
      hold_for(listed, key, token)
    end
    set_open_write(KEYS[params.change_times], params.generation_field, key, writer, guard_lifetimes[i])
    replies[i] = true
  end
  return replies
end
