package io.seawall.spring.database;

import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** A data source with a table of products, and its transaction manager. */
record Database(DataSource source, PlatformTransactionManager manager) {
    JdbcTemplate jdbc() {
        return new JdbcTemplate(source);
    }

    Integer price(String id) {
        return jdbc().queryForObject("select max(cents) from product where id = ?", Integer.class, id);
    }

    void setPrice(String id, int cents) {
        jdbc().update("merge into product (id, cents) key (id) values (?, ?)", id, cents);
    }

    <T> T readWrite(Supplier<T> work) {
        return new TransactionTemplate(manager).execute(status -> work.get());
    }

    <T> T readOnly(Supplier<T> work) {
        TransactionTemplate template = new TransactionTemplate(manager);
        template.setReadOnly(true);
        return template.execute(status -> work.get());
    }

    <T> T inSnapshot(Supplier<T> work) {
        TransactionTemplate template = new TransactionTemplate(manager);
        template.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
        return template.execute(status -> work.get());
    }

    void rolledBack(Runnable work) {
        new TransactionTemplate(manager).executeWithoutResult(status -> {
            work.run();
            status.setRollbackOnly();
        });
    }

    void rolledBackToSavepoint(Runnable work) {
        TransactionTemplate template = new TransactionTemplate(manager);
        template.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
        template.executeWithoutResult(status -> {
            work.run();
            status.setRollbackOnly();
        });
    }
}
