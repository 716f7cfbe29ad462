-- Takes the right to fill a key, or else returns what the key holds. It also captures the
-- generation, so a miss needs only this script and fill-entry.lua.
--
-- A shared lease makes no one wait: whoever saw its token before loading may fill.
--
-- effect: repeats
-- include: includes/stamps.lua
-- params: lease_millis, stamp_millis, is_shared
-- columns: 4
-- call: the key, its generation's key, the token of a value that the caller cannot use, a nonce
-- reply: the lease's token joined with the generation's; or the bytes of both keys, if the first
--        holds a value, another lease or a lock; or false if Redis is full or the generation is
--        locked

local function run(_, params, keys, generation_keys, unusable_tokens, nonces)
  local replies, is_shared = {false}, params.is_shared
  local generation_key, generation
  for i = 1, #keys do
    local key, nonce = KEYS[keys[i]], nonces[i]
    if generation_keys[i] ~= generation_key then
      generation_key = generation_keys[i]
      generation = capture_stamp(KEYS[generation_key], nonce, params.stamp_millis)
    end
    local bytes = redis.call('GET', key)
    local state, token = parse_header(bytes)
    local is_usable = state == VALUE and token ~= unusable_tokens[i]
      and string.sub(bytes, GENERATION_FIRST, GENERATION_LAST) == generation
    local is_callers_lease = (is_shared and (state == LEASE or state == SHARED_LEASE))
      or (state == LEASE and string.sub(token, 1, #nonce) == nonce)

    if not generation then
      replies[i] = false
    elseif is_callers_lease then
      replies[i] = token .. generation
    elseif is_usable or state == LEASE or state == LOCK or state == CONTESTED_LOCK then
      replies[i] = {bytes, redis.call('GET', KEYS[generation_key])}
    else
      token = new_token(nonce)
      local lease = (is_shared and SHARED_LEASE or LEASE) .. token
      replies[i] = not redis.pcall('SET', key, lease, 'PX', params.lease_millis).err and token .. generation
    end
  end
  return replies
end
