package io.seawall.internal.settings;

/** One name or value is bad. The message is the fix; whoever catches it adds the name and the value. */
final class BadSetting extends RuntimeException {

    BadSetting(String fix) {
        super(fix, null, false, false);
    }
}
