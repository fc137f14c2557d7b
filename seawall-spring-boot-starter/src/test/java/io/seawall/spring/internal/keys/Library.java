package io.seawall.spring.internal.keys;

import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/** Entities with lazy associations, in a database of their own. */
public final class Library {
    private Library() {}

    @Entity(name = "Author")
    public static class Author {
        @Id
        public long id;

        public String name;

        public long getId() {
            return id;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Author author && id == author.getId();
        }

        @Override
        public int hashCode() {
            return Long.hashCode(id);
        }

        @Override
        public String toString() {
            return "Author{id=" + id + "}";
        }
    }

    /** As with Lombok's {@code @Data}, its equals reads the associations that its toString leaves out. */
    @Entity(name = "Book")
    public static class Book {
        @Id
        public long id;

        public String title;

        @ManyToOne(fetch = FetchType.LAZY)
        public Author author;

        @ElementCollection
        public Set<String> tags = new HashSet<>();

        @Override
        @SuppressWarnings("UndefinedEquals")
        public boolean equals(Object other) {
            return other instanceof Book book
                    && id == book.id
                    && Objects.equals(title, book.title)
                    && (author == null ? book.author == null : author.equals(book.author))
                    && (tags == null ? book.tags == null : tags.equals(book.tags));
        }

        @Override
        public int hashCode() {
            return Objects.hash(id, title);
        }

        @Override
        public String toString() {
            return "Book(id=" + id + ", title=" + title + ")";
        }
    }

    /** Opens a database with author 1 and her book 1. */
    public static SessionFactory open() {
        SessionFactory database = new Configuration()
                .addAnnotatedClass(Author.class)
                .addAnnotatedClass(Book.class)
                .setProperty("hibernate.connection.url", "jdbc:h2:mem:library")
                .setProperty("hibernate.hbm2ddl.auto", "create")
                .buildSessionFactory();
        database.inTransaction(session -> {
            Book book = new Book();
            book.id = 1;
            book.title = "Tea";
            book.tags.add("drinks");
            book.author = new Author();
            book.author.id = 1;
            book.author.name = "Ann";
            session.persist(book.author);
            session.persist(book);
        });
        return database;
    }
}
