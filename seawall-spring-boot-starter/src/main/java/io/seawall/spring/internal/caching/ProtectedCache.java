package io.seawall.spring.internal.caching;

/** A cache of the type that the application's manager returns, whose work a {@link SpringCache} does. */
public interface ProtectedCache {
    SpringCache protection();
}
