package io.seawall.spring.values;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multimap;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.security.core.GrantedAuthority;
import org.springframework.security.core.userdetails.User;

/** The kinds of class that applications cache. */
@SuppressWarnings({"UnusedVariable", "UnusedMethod"})
final class Model {
    private Model() {}

    record Dto(long id, String name, BigDecimal price) implements Serializable {
        static Dto of(long id) {
            return new Dto(id, "tea " + id, new BigDecimal("9.50"));
        }
    }

    /** No method declares this one. */
    record Undeclared(String note, List<Object> parts) implements Serializable {}

    record NotSerializable(String name, Optional<Dto> featured, Object extra) {}

    record Shelf(ImmutableList<Dto> products, Multimap<String, Dto> byTag, Map<String, Integer> stock)
            implements Serializable {}

    static final class Result<T> implements Serializable {
        int code = 200;
        T data;

        Result(T data) {
            this.data = data;
        }
    }

    abstract static class Payment implements Serializable {
        long cents = 80;
    }

    static final class Card extends Payment {
        String lastDigits = "4111";
    }

    static final class Cash extends Payment {}

    interface Code {}

    enum Level implements Code {
        GOLD {
            @Override
            public String toString() {
                return "gold";
            }
        }
    }

    static final class Status implements Serializable {
        static final Status OPEN = new Status();

        private Object readResolve() {
            return OPEN;
        }
    }

    static final class Packed implements Serializable {
        transient String text;

        Packed(String text) {
            this.text = text;
        }

        @Override
        public String toString() {
            return text;
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.writeUTF(text);
        }

        private void readObject(ObjectInputStream in) throws IOException {
            text = in.readUTF();
        }
    }

    record Money(long cents) implements Serializable {
        private Object writeReplace() {
            return new MoneyForm(Long.toString(cents));
        }
    }

    record MoneyForm(String cents) implements Serializable {
        private Object readResolve() {
            return new Money(Long.parseLong(cents));
        }
    }

    static final class Menu implements Serializable {
        final List<Menu> children = new ArrayList<>();
        final Menu parent;

        Menu(Menu parent) {
            this.parent = parent;
            if (parent != null) {
                parent.children.add(this);
            }
        }
    }

    static final class LoginUser extends User {
        final long tenant = 7;

        LoginUser(Collection<? extends GrantedAuthority> authorities) {
            super("ann", "hash", authorities);
        }
    }

    static final class AjaxResult extends java.util.HashMap<String, Object> {
        AjaxResult(Object data) {
            put("code", 200);
            put("data", data);
        }
    }
}
