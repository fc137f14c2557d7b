package io.seawall.spi;

/** Two watches as one. */
record Watches(Watch first, Watch second) implements Watch {
    @Override
    public boolean isIntact() {
        return first.isIntact() && second.isIntact();
    }

    @Override
    public long confirmedAt(long interval) {
        return Math.min(first.confirmedAt(interval), second.confirmedAt(interval));
    }
}
