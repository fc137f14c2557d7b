package io.seawall.spring.internal.database;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTextTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "select p1_0.id,p1_0.update_time,p1_0.deleted from product p1_0 where p1_0.id=?",
                "/* <criteria> */ select count(p1_0.id) from product p1_0 where upper(p1_0.name) like upper(?) escape '\\'",
                "select p1_0.id from product p1_0 left join (tag t1_0 join word w1_0 on w1_0.id=t1_0.id) on 1=1"
                        + " where (p1_0.a,p1_0.b) in ((?,?)) offset ? rows fetch first ? rows only",
                "select p1_0.id from product p1_0 where p1_0.id = any (?) and exists(select 1 from tag t1_0)",
                "SELECT  id,create_by,`name`  FROM sys_user \n \n WHERE (del_flag = ? AND (id IN (?,?))) LIMIT ?,?",
                "SELECT COUNT(*) AS total FROM sys_dept WHERE FIND_IN_SET(?, ancestors) AND name LIKE CONCAT('%', ?)",
                "-- best sellers\n  Select sum(cents) / (1 + 2), row_number() over (order by 1) from sale;\n",
                "(select 1) union all (select 2)",
                "with recent as (select * from sale) select * from recent",
                "select /*+ INDEX(p by_name) */ 名称 from 商品 p",
                "values (1)"
            })
    void aPlainQueryOnlyReads(String sql) {
        assertThat(SqlText.mayWriteOrLock(sql)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "insert into product (cents,id) values (?,?)",
                "/* select */ UPDATE product SET cents=?",
                "replace product values (1)",
                "lock table product",
                "{call reprice(?)}",
                "select id from product where id=? for update",
                "select id from product for no key update skip locked",
                "select id from product FOR\n SHARE",
                "select id from product for key share",
                "select id from product lock in share mode",
                "select id from product with (updlock,holdlock,rowlock)",
                "with gone as (delete from product returning *) select * from gone",
                "select * from final table (insert into product values (1))",
                "select * into copy from product",
                "select next value for product_seq",
                "select product_seq.nextval from dual",
                "select pg_advisory_xact_lock(1)",
                "select reprice (1)",
                "select \"reprice\"(1)",
                "select 改价(1)",
                "select reprice/* all */(1)",
                "select pricing.replace(1)",
                "select \"pricing\".replace(1)",
                "select 1; lock table product",
                "/*!50000 lock table product */ select 1",
                ""
            })
    void anythingElseMayWriteOrLock(String sql) {
        assertThat(SqlText.mayWriteOrLock(sql)).isTrue();
    }

    @Test
    void readsLongStatementsToTheirEnd() {
        String query = "/* page */ -- one\n".repeat(20_000) + "/*" + " long".repeat(50_000) + "*/ select "
                + "a$".repeat(100_000) + " from product where id in (" + "?, ".repeat(100_000) + "?)";
        assertThat(SqlText.mayWriteOrLock(query)).isFalse();
        assertThat(SqlText.mayWriteOrLock(query + " for update")).isTrue();
        assertThat(SqlText.mayWriteOrLock("/*".repeat(100_000))).isTrue();
    }
}
