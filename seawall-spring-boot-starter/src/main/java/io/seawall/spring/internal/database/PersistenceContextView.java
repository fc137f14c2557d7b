package io.seawall.spring.internal.database;

/** What JPA's own API does not tell about a persistence context. Each default is the answer that is safe in doubt. */
interface PersistenceContextView {
    PersistenceContextView UNKNOWN = new PersistenceContextView() {};

    default boolean holdsConnection() {
        return true;
    }

    default boolean isEmpty() {
        return false;
    }

    /** Returns whether an entity may differ from its row. */
    default boolean mayHaveChanges() {
        return true;
    }
}
