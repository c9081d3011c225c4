package haizea.tools.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Nodes;
import haizea.formats.request.LeaseSpec;
import haizea.formats.request.When;
import haizea.formats.text.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeaseFlagsTest {
    private static LeaseSpec read(String flags) {
        return LeaseFlags.read(new RequestLeaseCommand().flags().parse(flags.split(" ", -1)), ZoneOffset.ofHours(1));
    }

    @Test
    void whatIsNotGivenHasTheRequestsOwnDefault() {
        assertThat(read("-d 1m")).isEqualTo(LeaseSpec.builder().seconds(60).build());
    }

    @Test
    void eachFlagSetsItsField(@TempDir Path folder) throws IOException {
        Path keys = Files.writeString(folder.resolve("keys"), "ssh-ed25519 AAAAone\nssh-ed25519 AAAAtwo\n");
        List<String> both = List.of("ssh-ed25519 AAAAone", "ssh-ed25519 AAAAtwo");

        assertThat(read(
                        "-t 1970-01-01T02:00 -d 1h --deadline +5h --preemptible -c 1.5 -m 512 --res GPU:1 --name lab -i a.img -z 600"
                                + " --from-lease 3 --ssh-key " + keys + " --ssh-key-each " + keys))
                .isEqualTo(new LeaseSpec(
                        Nodes.of(2, Capacity.of(150, 512).with("GPU", 1)),
                        When.at(3600),
                        3600,
                        When.after(18_000),
                        true,
                        "",
                        new DiskImage("a.img", 600),
                        "lab",
                        both,
                        both,
                        3,
                        Map.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    -n 2              | give --duration
    -d 1m -n 0        | --numnodes is '0': expected a whole number
    -d 1m -t soon     | --start is 'soon': expected year-month-day
    -d 1m --res cpu:1 | CPU and memory are given with --cpu and --mem
    -d 1m -z 5        | the size of an image is given, but no image
    """)
    void aMistakeIsNamed(String flags, String message) {
        assertThatThrownBy(() -> read(flags)).isInstanceOf(InputException.class).hasMessageContaining(message);
    }
}
