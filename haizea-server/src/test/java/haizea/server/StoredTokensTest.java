package haizea.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import haizea.config.options.Configuration;
import haizea.formats.text.ExplainedException;
import haizea.server.access.Caller;
import haizea.server.access.StoredTokens;
import haizea.server.store.disk.Backup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tokens in the store, and through a backup and a restore. */
class StoredTokensTest {
    @TempDir
    Path folder;

    private TestServer server;
    private String ann;
    private String bob;

    @BeforeEach
    void start() throws IOException {
        server = new TestServer(folder).start("libvirt.private-image-dir: " + folder.resolve("images"));
        ann = create("ann");
        bob = create("bob");
        assertThat(valid(ann, bob)).containsExactly(ann, bob);
        server.close();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private Configuration config() {
        return Configuration.read(folder.resolve("server.conf"), warning -> {});
    }

    private String create(String user) throws IOException {
        return server.tokens().create(new Caller(user, false));
    }

    private void revoke(String user) throws IOException {
        server.tokens().revoke(user, AccessSetup.tokenRequirement(config()).revocations());
    }

    private List<String> valid(String... secrets) {
        assertThatThrownBy(() -> server.call("test_func")).hasMessageStartingWith("HTTP 401");
        return Stream.of(secrets)
                .filter(secret ->
                        catchThrowable(() -> server.client("Bearer " + secret).call("test_func")) == null)
                .toList();
    }

    private List<String> validAfterAStart(String... secrets) throws IOException {
        server.start("libvirt.private-image-dir: " + folder.resolve("images"));
        List<String> valid = valid(secrets);
        server.close();
        return valid;
    }

    private void lose(String names) throws IOException {
        for (String name : names.split(" ")) {
            PathUtils.delete(folder.resolve(name));
        }
    }

    private void backUp() throws IOException {
        new Backups(config()).take(folder.resolve("backup"));
    }

    private void restore(boolean replaceTokens) throws IOException {
        new Backups(config()).restore(folder.resolve("backup"), replaceTokens);
    }

    @Test
    void theStoreHoldsTheTokensAndTheirRevocations() throws IOException {
        revoke("bob");
        create("eve");
        validAfterAStart();

        assertThat(Backup.read(folder.resolve("leases.dat.d"))
                        .records()
                        .all(StoredTokens.TOKENS)
                        .values())
                .extracting(token -> token.isRevoked() ? "revoked" : token.user())
                .containsExactlyInAnyOrder("ann", "revoked", "eve");
    }

    @Test
    void anOldTokenFileBringsNoRevokedTokenBack() throws IOException {
        byte[] old = Files.readAllBytes(server.tokens().path());
        revoke("bob");
        validAfterAStart();
        lose("tokens.revoked leases.dat.d/tokens-revoked");
        Files.write(server.tokens().path(), old);

        assertThat(validAfterAStart(ann, bob)).containsExactly(ann);
    }

    @Test
    void aTokenFileThatWasOnlyMislaidCountsAgain() throws IOException {
        byte[] old = Files.readAllBytes(server.tokens().path());
        lose("tokens");
        assertThat(validAfterAStart(ann)).isEmpty();
        String spare = create("ops");
        assertThat(validAfterAStart(ann, spare)).containsExactly(spare);
        Files.write(server.tokens().path(), old);

        assertThat(validAfterAStart(ann, bob, spare)).containsExactly(ann, bob);
    }

    /** No server has run since the revocation. */
    @ParameterizedTest
    @CsvSource({
        "tokens.lock, false",
        "tokens.lock, true",
        "tokens, false",
        "tokens tokens.lock tokens.revoked, false",
        "tokens leases.dat.d, false",
        "tokens tokens.revoked leases.dat.d/manifest, true"
    })
    void noRestoreBringsARevokedTokenBack(String lost, boolean replaceTokens) throws IOException {
        backUp();
        revoke("bob");
        lose(lost);

        restore(replaceTokens);

        assertThat(validAfterAStart(ann, bob)).containsExactly(ann);
    }

    @Test
    void aLostTokenFileIsMadeFromTheLatestThatIsKnown() throws IOException {
        String unseen = create("unseen");
        backUp();
        Files.write(
                server.tokens().path(),
                Files.readAllLines(server.tokens().path()).stream()
                        .filter(line -> !line.contains(" bob "))
                        .toList());
        String later = create("later");
        validAfterAStart();
        lose("tokens");

        restore(false);

        assertThat(validAfterAStart(ann, bob, unseen, later)).containsExactly(ann, unseen, later);
    }

    @Test
    void aTokenThatNoServerSawBeforeTheBackupIsRestored() throws IOException {
        String unseen = create("unseen");
        backUp();
        lose("tokens");

        restore(false);

        assertThat(validAfterAStart(ann, unseen)).containsExactly(ann, unseen);
    }

    @Test
    void aDamagedListOfRevocationsLetsNobodyIn() throws IOException {
        revoke("bob");
        Files.writeString(folder.resolve("tokens.revoked"), "half a lin");

        assertThatThrownBy(this::validAfterAStart)
                .isInstanceOf(ExplainedException.class)
                .hasMessageContaining("tokens.revoked, is damaged");
    }

    @Test
    void theWritersOfARestoredStoreGetLaterEpochs() throws IOException {
        backUp();
        validAfterAStart(create("eve"));
        long epoch = Backup.read(folder.resolve("leases.dat.d")).epoch();

        restore(false);

        assertThat(Backup.read(folder.resolve("leases.dat.d")).epoch())
                .isEqualTo(epoch)
                .isGreaterThan(Backup.read(folder.resolve("backup")).epoch());
    }
}
