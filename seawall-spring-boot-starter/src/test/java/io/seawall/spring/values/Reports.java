package io.seawall.spring.values;

import io.seawall.spring.dropin.Deployment.Loads;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

/** Cached values that are large, or that take part in their own serialization. */
class Reports {
    private final Loads loads;

    /** Counts its writes and reads. One without pages cannot be read. */
    static final class Report implements Serializable {
        static final AtomicInteger WRITES = new AtomicInteger();
        static final AtomicInteger READS = new AtomicInteger();

        final int pages;

        Report(int pages) {
            this.pages = pages;
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            WRITES.incrementAndGet();
            out.defaultWriteObject();
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            READS.incrementAndGet();
            in.defaultReadObject();
            if (pages == 0) {
                throw new IOException("A report needs pages");
            }
        }
    }

    Reports(Loads loads) {
        this.loads = loads;
    }

    @Cacheable("report")
    public Report find(int pages) {
        return loads.counted(new Report(pages));
    }

    @CachePut("report")
    public Report save(int pages) {
        return new Report(pages);
    }

    @Cacheable("export")
    public byte[] export(int megabytes) {
        return loads.counted(new byte[megabytes << 20]);
    }
}
