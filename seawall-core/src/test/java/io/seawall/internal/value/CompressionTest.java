package io.seawall.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.IncompatibleValueException;
import io.seawall.spi.Payload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompressionTest {
    private static final byte[] NAMES = "[\"ann\",\"茶\"],".repeat(1_000).getBytes(UTF_8);

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 9, 10, 12, 100, 65_535, 65_536, 65_537, 131_072, 1_000_000})
    void bytesComeBackAndOnlyThoseThatShrinkByAFifthAreCompressed(int length) throws IOException {
        for (int symbols : new int[] {1, 16, 128, 256}) {
            Random random = new Random(length);
            byte[] bytes = new byte[length];
            for (int i = 0; i < length; i++) {
                bytes[i] = (byte) random.nextInt(symbols);
            }

            Payload payload = Compression.compress(bytes);

            assertThat(Compression.expand(payload, length)).isEqualTo(bytes);
            assertThat(payload.isCompressed()).isEqualTo(symbols <= 16 && length >= 100);
            assertThat(new EncodedValue(payload).length()).isEqualTo(length);
        }
    }

    @Test
    void nothingIsInflatedBeyondTheLimit() {
        assertThatThrownBy(() -> Compression.expand(Compression.compress(NAMES), NAMES.length - 1))
                .isInstanceOf(IncompatibleValueException.class)
                .hasMessageContaining("max-value-size");
    }

    @ParameterizedTest
    @ValueSource(ints = {-10_000, -1, 1})
    void aWrongLengthIsDamage(int error) {
        byte[] bytes = Compression.compress(NAMES).bytes();
        ByteBuffer.wrap(bytes).putInt(1, NAMES.length + error);

        assertThatThrownBy(() -> Compression.expand(Payload.compressed(bytes), 1 << 20))
                .isInstanceOf(IOException.class);
    }

    @Test
    void aValueThatIsCutShortIsRefused() {
        byte[] bytes = Compression.compress(NAMES).bytes();
        for (int length = 0; length < bytes.length; length++) {
            Payload cut = Payload.compressed(Arrays.copyOf(bytes, length));

            assertThatThrownBy(() -> Compression.expand(cut, 1 << 20))
                    .isInstanceOfAny(IOException.class, IncompatibleValueException.class);
            assertThat(new EncodedValue(cut).size()).isGreaterThanOrEqualTo(length);
        }
    }

    @Test
    void anUnknownMethodIsLeftToTheNodesThatKnowIt() {
        byte[] bytes = Compression.compress(NAMES).bytes();
        bytes[0]++;

        assertThatThrownBy(() -> Compression.expand(Payload.compressed(bytes), 1 << 20))
                .isInstanceOf(IncompatibleValueException.class);
    }

    @Test
    void aCompressedValueWeighsWhatItsObjectsTake() {
        Payload compressed = Compression.compress(NAMES);

        assertThat(new EncodedValue(compressed).size() - compressed.bytes().length)
                .isEqualTo(new EncodedValue(Payload.of(NAMES)).size() - NAMES.length);
    }

    @Test
    void aValueIsInflatedOnceForAllItsReads() throws IOException {
        EncodedValue value = new EncodedValue(Compression.compress(NAMES));

        assertThat(value.bytes(NAMES.length)).isEqualTo(NAMES).isSameAs(value.bytes(NAMES.length));
    }
}
