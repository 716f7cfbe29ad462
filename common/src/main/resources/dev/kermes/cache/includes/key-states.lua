-- The states of a cache key. EntryHeader.java and StoredEntry.java describe the bytes.

local VALUE, LEASE, SHARED_LEASE, STAMP = '1v', '1l', '1o', '1s'
local LOCK, CONTESTED_LOCK, GUARDED_STAMP = '1w', '1x', '1g'
local HEADER_BYTES, NONCE_BYTES = 18, 8

-- Offsets for GETRANGE and SETRANGE, which count from 0.
local HEADER_END = '17'
local REFRESH_AT_START, REFRESH_AT_END = '18', '25'
local GENERATION_START = '38'

-- Positions for string.sub, which counts from 1.
local NONCE_FIRST, NONCE_LAST = 3, 10
local EXPIRES_AT_FIRST, EXPIRES_AT_LAST = 27, 34
local GENERATION_FIRST, GENERATION_LAST = 39, 54

-- Returns the state and the token of a key's bytes. Both are '' if it is absent or cut short.
local function parse_header(bytes)
  if not bytes or #bytes < HEADER_BYTES then return '', '' end
  return string.sub(bytes, 1, 2), string.sub(bytes, 3, HEADER_BYTES)
end

-- Half of a token is Redis's time in microseconds. So a call that arrives again cannot bring back
-- a token that was removed in between, and needs no receipt.
local function new_token(nonce)
  return nonce .. bit.tohex(now_micros() % 2147483648)
end

-- Keeps other processes from refreshing a value for a while. Returns false if Redis is full.
local function postpone_refresh(key, millis)
  local time = struct.pack('>d', now() + millis)
  return type(redis.pcall('SETRANGE', key, REFRESH_AT_START, time)) == 'number'
end
