package io.seawall.spring.dropin;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** Classes of the kinds that applications use as keys. */
public final class KeyShapes {
    private KeyShapes() {}

    public enum Colour {
        RED,
        BLUE
    }

    public enum Size {
        SMALL,
        LARGE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Its constants print the same. */
    public enum Level {
        LOW,
        HIGH;

        @Override
        public String toString() {
            return "level";
        }
    }

    public record Sku(long id, String language) {}

    public record Order(UUID id, Colour colour, List<Sku> items, java.time.LocalDate day, java.math.BigDecimal sum) {}

    public record UserId(long value) {
        @Override
        public String toString() {
            return Long.toString(value);
        }
    }

    public record OrderId(long value) {
        @Override
        public String toString() {
            return Long.toString(value);
        }
    }

    /** It has a constant in common with {@link Colour}. */
    public enum Wine {
        RED
    }

    public record Scoped(String tenant, String name) {
        @Override
        public String toString() {
            return tenant + ":" + name;
        }
    }

    /** Its text leaves out what is null. */
    public record Either(String email, String phone) {
        @Override
        public String toString() {
            return email != null ? email : String.valueOf(phone);
        }
    }

    public record Login(String user, String password) {
        @Override
        public String toString() {
            return "Login[user=" + user + ", password=***]";
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    public record Pin(String user, char[] digits) {}

    /** As Lombok's {@code @Data} writes it. */
    public static final class Query {
        private final String word;
        private final int page;

        public Query(String word, int page) {
            this.word = word;
            this.page = page;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Query query && Objects.equals(word, query.word) && page == query.page;
        }

        @Override
        public int hashCode() {
            return Objects.hash(word, page);
        }

        @Override
        public String toString() {
            return "KeyShapes.Query(word=" + word + ", page=" + page + ")";
        }
    }

    /** Neither equals nor toString looks at its trace. */
    public static final class Request {
        private final long id;
        public final String trace;

        public Request(long id, String trace) {
            this.id = id;
            this.trace = trace;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Request request && id == request.id;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(id);
        }

        @Override
        public String toString() {
            return "Request{id=" + id + "}";
        }
    }

    public static final class Email {
        private final String address;

        public Email(String address) {
            this.address = address;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Email email && toString().equals(email.toString());
        }

        @Override
        public int hashCode() {
            return toString().hashCode();
        }

        @Override
        public String toString() {
            return address.toLowerCase(Locale.ROOT);
        }
    }

    /** It has toString and no equals. */
    public static final class Filter {
        private final Object word;

        public Filter(Object word) {
            this.word = word;
        }

        @Override
        public String toString() {
            return "Filter(word=" + word + ")";
        }
    }

    /** It has equals and no toString. */
    public static final class Token {
        private final String secret;

        public Token(String secret) {
            this.secret = secret;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Token token && secret.equals(token.secret);
        }

        @Override
        public int hashCode() {
            return secret.hashCode();
        }
    }

    /** A map of parameters, with a field beside them. */
    public static final class Page extends HashMap<String, String> {
        private static final long serialVersionUID = 1;
        private final int number;

        public Page(int number, String word) {
            super(Map.of("word", word));
            this.number = number;
        }

        @Override
        public String toString() {
            return "page " + number + " of " + super.toString();
        }
    }

    /** A map that prints only its names. */
    public static final class Headers extends HashMap<String, String> {
        private static final long serialVersionUID = 1;

        public Headers(String token) {
            super(Map.of("token", token));
        }

        @Override
        public String toString() {
            return keySet().toString();
        }
    }

    public record Patient(String name, java.time.LocalDate born) {
        @Override
        public String toString() {
            return "Patient[name=" + name + "]";
        }
    }

    /** It has neither. */
    public static final class Options {
        public String word = "";
    }
}
