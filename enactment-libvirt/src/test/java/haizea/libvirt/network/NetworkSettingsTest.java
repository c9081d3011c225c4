package haizea.libvirt.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.config.ini.AddressRange;
import haizea.config.ini.Subnet;
import haizea.config.options.Configuration;
import haizea.formats.io.Xml;
import haizea.formats.text.ConfigurationException;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkSettingsTest {
    private static NetworkSettings read(String options, String cards) throws IOException {
        return NetworkSettings.of(
                Configuration.of("[general]\nmode: libvirt\n[libvirt]\nhosts: test:///default\nimage-dir: /\n"
                        + options.replace(';', '\n')),
                Xml.parse("<domain><devices>" + cards + "</devices></domain>"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        network: user       | ""                                                     | only on a Linux bridge
        network: bridge:br0 | ""                                                     | need addresses
        ""                  | <interface type='direct'/>                             | only on a Linux bridge
        ""                  | <interface type='network'><virtualport/></interface>   | only on a Linux bridge
        network: none       | <interface type='network'/><interface type='network'/> | has one <interface>
        ""                  | <interface type='network'><filterref/></interface>     | no <filterref>
        """)
    void whatCannotBeIsolatedIsRefusedUnlessIsolationIsOff(String options, String cards, String problem)
            throws IOException {
        assertThatThrownBy(() -> read(options, cards))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(problem, "isolation: off");
        assertThat(read(options + ";isolation: off", cards).isolates()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        addresses: 192.0.2.0/24                                   | expected FIRST-LAST/PREFIX
        addresses: 192.0.2.9-192.0.2.8/24                         | the lower address first
        addresses: 192.0.2.9-192.0.2.255/24                       | without its first and last
        addresses: 192.0.2.9-192.0.2.256/24                       | not '192.0.2.256'
        addresses: 192.0.2.9-192.0.2.20/33                        | from 0 to 32
        addresses: 192.0.2.9-192.0.2.20/24                        | needs gateway
        addresses: 192.0.2.9-192.0.2.20/24;gateway: 192.0.2.9     | not among addresses
        addresses: 192.0.2.9-192.0.2.20/24;gateway: 198.51.100.1  | must be in 192.0.2.0/24
        name-servers: 192.0.2.1                                   | no effect without addresses
        protected-addresses: 10.0.0.0/8 storage                   | not 'storage'
        """)
    void badAddressesAreExplained(String options, String problem) {
        assertThatThrownBy(() -> read(options, ""))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void mergedBlocksHoldTheSameAddresses() {
        assertThat(AddressRange.parse("192.0.2.99-192.0.2.112/24").blocks())
                .hasToString("[192.0.2.99/32, 192.0.2.100/30, 192.0.2.104/29, 192.0.2.112/32]");
        assertThat(Subnet.merged(Stream.of("10.0.1.0/24", "10.0.0.7", "10.0.0.0/24", "10.0.3.0/24", "10.0.4.0/24")
                        .map(Subnet::parse)))
                .hasToString("[10.0.0.0/23, 10.0.3.0/24, 10.0.4.0/24]");
    }

    @Test
    void aHostsAddressesAreThoseOfItsLocalRoutes() {
        assertThat(HostAddresses.inRoutingTable("""
                Main:
                  +-- 192.0.2.0/24 2 0 2
                     |-- 192.0.2.0
                        /24 link UNICAST
                     |-- 192.0.2.11
                        /32 link UNICAST
                        /32 host LOCAL
                     |-- 192.0.2.255
                        /32 link BROADCAST
                """)).hasToString("[192.0.2.11/32, 192.0.2.255/32]");
    }
}
