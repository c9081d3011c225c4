package haizea.it.server;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.it.support.RunningSite;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands for running a shared site, against a server in a process of its own. */
class DayToDayIT {
    @TempDir
    Path home;

    @Test
    void aLeaseIsFoundTriedChangedExplainedAndAccountedFor() throws Exception {
        try (RunningSite site = new RunningSite(
                        home,
                        "[simulation]\nresources: 2 CPU:100 Memory:1024\n[scheduling]\nmigration: yes\n[limits]\nmax-duration: 2d")
                .start()) {
            assertThat(site.run("request-lease", "-t", "+1s", "-d", "1h", "--wait", "--name", "mine"))
                    .contains("Lease ID: 1", "It is running on host 1");
            assertThat(site.run("update-lease", "-l", 1, "-d", "-30m")).startsWith("Lease 1 is changed. It is running");
            assertThat(site.error("update-lease", "-l", 1, "-d", "3d"))
                    .endsWith("lease 1 stays as it was: a lease may last 48 hours at most");
            String end = (String) site.lease(1).get("end");

            assertThat(site.run("find-slot", "-n", 2, "-d", "1h"))
                    .contains("There is no room at")
                    .containsPattern(Pattern.quote(end) + " +2:00:00:00");
            assertThat(site.run("request-lease", "-n", 2, "-d", "1h", "--dry-run"))
                    .endsWith("It would start at " + end + ", by an estimate.");
            assertThat(site.run("maintenance", "--hosts", 1, "--reason", "fan"))
                    .contains("Lease 1 moves to other hosts now", "Maintenance 1 is planned");
            assertThat(site.run("request-lease", "-n", 2, "-d", "1h"))
                    .contains("Lease ID: 2", "some hosts have maintenance planned");
            assertThat(site.run("show-queue")).contains("no hosts can hold it as they stand");
            assertThat(site.run("maintenance")).contains("fan");
            site.run("maintenance", "--end", 1);
            assertThat(site.run("show-lease", "-l", 2))
                    .contains(end + " (an estimate)", "other leases to leave its hosts");

            assertThat(site.run(
                            "request-lease",
                            "-t",
                            "2090-03-01 09:00",
                            "--zone",
                            "Asia/Tokyo",
                            "-d",
                            "1h",
                            "--repeat",
                            "weekly",
                            "--count",
                            3))
                    .contains("in series 3");
            assertThat(site.run("cancel-lease", "--series", 3)).isEqualTo("Cancelled 3 occurrences.");
            site.run("update-lease", "-l", 1, "--end");
            assertThat(site.run("list-leases", "--state", "done,cancelled").lines())
                    .hasSize(5);
            assertThat(site.run("show-lease", "-l", 1))
                    .contains("mine", "Changed: duration 01:00:00 to 00:30:00", "Moved to host 2");
            site.await(
                    "there is usage",
                    () -> site.run("usage", "--by", "total").matches("(?s).*total .* CPU:[\\d.]+ Memory:[\\d.]+"));

            assertThat(site.run("request-lease", "-t", "+9d", "-d", "3d", "--override-limits", "--json"))
                    .contains("\"state\":\"Ready\"", "\"overridden_by\":\"\"");
            assertThat(site.error("update-lease", "-l", 6, "-d", "4d")).contains("48 hours at most");
            assertThat(site.run("update-lease", "-l", 6, "-d", "4d", "--override-limits"))
                    .startsWith("Lease 6 is changed.");
            assertThat(site.run("update-lease", "-l", 6, "--override-limits")).startsWith("Lease 6 is changed.");
        }
    }
}
