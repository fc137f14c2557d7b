-- Raises the generation, so that neither the stored value nor a load under way is current. Replies with the time, and
-- whether it made an entry only to remember that.
local settle, remember = tonumber(ARGV[3]), ARGV[4] == '1'

recordChange(settle)
local made = saveChange(remember)
announce(CHANGED)
return {now, made and 1 or 0}
