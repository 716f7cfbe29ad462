-- Remembers the replies to submits that carry an id, with a few commands for the whole batch.
--
-- id  {digest, key of a hash from digest to reply, key of a list of expiry .. digest, lifetime}

-- Returns nothing if no call has an id. Otherwise the earlier replies by digest, and whether any
-- id has come before, in this batch or another.
local function recall(batch)
  local columns, digests, replies_key = batch.columns, nil, nil
  for i = 2 * batch.count + 1, #columns do
    local id = columns[i]
    if id then
      digests, replies_key = digests or {}, KEYS[id[2]]
      digests[#digests + 1] = id[1]
    end
  end
  if not digests then return end
  local found, known, repeats = redis.call('HMGET', replies_key, unpack(digests)), {}, false
  for i = 1, #digests do
    if found[i] or known[digests[i]] ~= nil then repeats = true end
    known[digests[i]] = found[i]
  end
  return known, repeats
end

-- Keeps the replies that are strings. Each clears up to two old ones, so they cannot pile up.
local function remember(batch)
  local fields, entries, count, replies_key, queue = {}, {}, 0, nil, nil
  for i, reply in ipairs(batch.replies) do
    local id = batch.columns[2 * batch.count + i]
    if id and type(reply) == 'string' then
      count, replies_key, queue = count + 1, KEYS[id[2]], KEYS[id[3]]
      fields[2 * count - 1] = id[1]
      fields[2 * count] = reply
      entries[count] = struct.pack('>dc0', now() + id[4], id[1])
    end
  end
  if count == 0 then return end
  redis.call('HSET', replies_key, unpack(fields))
  redis.call('RPUSH', queue, unpack(entries))

  local expired = {}
  for i, entry in ipairs(redis.call('LRANGE', queue, '0', digits(2 * count - 1))) do
    if struct.unpack('>d', entry) > now() then break end
    expired[i] = entry:sub(9)
  end
  if not expired[1] then return end
  redis.call('HDEL', replies_key, unpack(expired))
  redis.call('LTRIM', queue, digits(#expired), '-1')
end
