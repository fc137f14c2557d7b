-- Asks for the lease. The caller may name a lease that it wants to replace, by its state and its token. Replies with the
-- entry.
local token, seenId, replacedState, replacedToken = ARGV[1], ARGV[2], ARGV[3], ARGV[4]

if entry.kind ~= NO_VALUE and entry.valueId ~= seenId then
  return reply(true)
end

if isHeldBy(token) then
  -- A repeated request keeps its generation, as its load may have begun.
  entry.leaseUntil = now + TERM
  save()
elseif entry.lease == FREE or entry.leaseUntil <= now
    or entry.token == replacedToken and entry.lease == ({HELD = HELD, BACKOFF = BACKOFF, WAIVED = WAIVED})[replacedState] then
  -- Whoever waited on an expired or replaced lease now waits on this one.
  grantLease(token)
  save()
elseif entry.lease == HELD and not entry.awaited then
  entry.awaited = true
  save()
end
return reply()
