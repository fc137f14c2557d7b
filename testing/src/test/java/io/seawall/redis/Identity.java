package io.seawall.redis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A fresh self-signed certificate for 127.0.0.1 and its key: as a key store for Java, and as PEM files for Redis. */
record Identity(Path keyStore, Path certificate, Path key) {
    static final String PASSWORD = "store-secret";

    static Identity create(Path directory, String name) throws IOException, GeneralSecurityException {
        Path file = directory.resolve(name + ".p12");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-alias", name, "-dname", "CN=" + name));
        command.addAll(List.of("-ext", "san=ip:127.0.0.1", "-keystore", file.toString(), "-storepass", PASSWORD));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = String.join("\n", keytool.inputReader().lines().toList());
        assertThat(keytool.onExit().join().exitValue()).as(output).isZero();

        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        byte[] certificate = store.getCertificate(name).getEncoded();
        byte[] key = store.getKey(name, PASSWORD.toCharArray()).getEncoded();
        return new Identity(
                file,
                pem(directory.resolve(name + ".crt"), "CERTIFICATE", certificate),
                pem(directory.resolve(name + ".key"), "PRIVATE KEY", key));
    }

    private static Path pem(Path file, String label, byte[] content) throws IOException {
        String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return Files.write(file, List.of("-----BEGIN " + label + "-----", text, "-----END " + label + "-----"));
    }
}
