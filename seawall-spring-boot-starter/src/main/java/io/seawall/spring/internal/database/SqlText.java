package io.seawall.spring.internal.database;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells plain queries from all other SQL. It errs on one side only: a query that it takes for a write merely keeps that
 * transaction's loads to itself. So it does not parse, and a keyword inside a string or a comment counts too.
 */
final class SqlText {
    private static final Pattern QUERY =
            Pattern.compile("(?is)(?:[\\s(]++|/\\*(?!!).*?\\*/|--[^\\n]*+)*+(?:select|with|values|show)\\b");

    /** A word that writes or locks, or a second statement. */
    private static final Pattern WRITES_OR_LOCKS = Pattern.compile(
            "(?i)\\b(?:insert|update|delete|merge|upsert|into|call|exec|execute|create|drop|alter|truncate"
                    + "|nextval|next\\s+value|for\\s+(?:key\\s+)?share|lock\\s+in|updlock|xlock|holdlock|tablockx?)\\b"
                    + "|;\\s*+\\S");

    /** What stands before a bracket: a name with its schema, a quote, or a comment that may hide a name. */
    private static final Pattern CALL = Pattern.compile("(?U)((?<![\\w$.])[\\w$.]++|[\"`\\]]|\\*/)\\s*+\\(");

    /** Keywords, types and built-in functions. Any other function may write. */
    private static final Set<String> HARMLESS = Set.of(
            ("select from where and or not in exists on join as by over values any all some union intersect except when then else"
                            + " case having between like distinct using filter group lateral row array partition limit offset top with materialized index"
                            + " char varchar decimal numeric timestamp datetime cast convert coalesce ifnull isnull nvl nullif if decode greatest least"
                            + " count sum avg min max abs round floor ceil ceiling mod power sqrt row_number rank dense_rank lag lead"
                            + " lower upper trim ltrim rtrim length char_length character_length concat concat_ws substring substr replace left right lpad rpad"
                            + " locate position instr find_in_set group_concat string_agg listagg array_agg unnest json_extract json_contains json_unquote"
                            + " now curdate current_date current_timestamp date year month day extract date_format date_add date_sub datediff date_trunc"
                            + " timestampdiff unix_timestamp from_unixtime to_char to_date to_timestamp")
                    .split(" "));

    private SqlText() {}

    static boolean mayWriteOrLock(String sql) {
        return !QUERY.matcher(sql).lookingAt()
                || WRITES_OR_LOCKS.matcher(sql).find()
                || CALL.matcher(sql)
                        .results()
                        .anyMatch(call -> !HARMLESS.contains(call.group(1).toLowerCase(Locale.ROOT)));
    }
}
