package haizea.it.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.it.support.RunningSite;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code haizea-backup} and {@code haizea-restore}, with a real server. */
class BackupIT {
    @TempDir
    Path home;

    @Test
    void aRestoreBringsBackLeasesAndImagesAndGivesNoIdOrRevokedTokenAgain() throws Exception {
        Path image =
                Files.createDirectories(home.resolve(".haizea/images/~ann")).resolve("mine");
        Files.writeString(image, "work");
        try (RunningSite site = new RunningSite(home, "[simulation]\nresources: 2 CPU:100 Memory:1024\n")) {
            site.start().run("request-lease", "-d", "1h");
            site.operate("token", "create", "bob");
            assertThat(site.operate("backup", "copy"))
                    .startsWith("Copied 1 lease, 1 unfinished, the tokens, 1 private image");
            site.operate("token", "revoke", "bob");
            site.run("request-lease", "-d", "1h");
            assertThatThrownBy(() -> site.operate("restore", "copy"))
                    .hasMessageContaining("another server is using it");
            site.close();
            Files.delete(image);

            assertThatThrownBy(() -> site.operate("restore", "."))
                    .hasMessageContaining("not a folder that haizea-backup");
            assertThat(site.operate("restore", "copy")).contains(".replaced-", "token file is unchanged");
            assertThat(image).hasContent("work");
            assertThat(site.operate("token", "list")).doesNotContain("bob");
            site.start().run("request-lease", "-d", "1h");
            assertThat(site.lease(1)).containsEntry("state", "Active");
            assertThat(site.error("show-lease", "-l", 2)).contains("no lease 2");
            assertThat(site.lease(3)).containsEntry("state", "Active");
        }
    }
}
