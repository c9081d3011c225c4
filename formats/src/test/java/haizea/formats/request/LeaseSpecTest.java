package haizea.formats.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.formats.io.Json;
import haizea.formats.json.JsonFields;
import haizea.formats.json.LeaseJson;
import haizea.formats.json.LeaseJsonWriter;
import haizea.formats.template.HaizeaAttribute;
import haizea.formats.template.TemplateFile;
import haizea.formats.text.InputException;
import haizea.formats.xml.LeaseXml;
import haizea.formats.xml.WorkloadXml;
import haizea.formats.xml.XmlBinder;
import jakarta.xml.bind.JAXBContext;
import jakarta.xml.bind.JAXBException;
import java.io.StringReader;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every syntax gives the same request, with the same defaults. */
class LeaseSpecTest {
    private static final ZoneId MADRID = ZoneId.of("Europe/Madrid");
    private static final long NOON = Instant.parse("2027-03-01T11:00:00Z").getEpochSecond();
    private static final String XML = """
    <lease preemptible="true">
      <nodes><node-set numnodes="2"><res type="CPU" amount="150"/><res type="Memory" amount="512"/></node-set></nodes>
      <start><exact time="2027-03-01 12:00:00"/></start>
      <duration time="01:00:00"/>
      <deadline time="+05:00:00"/>
      <software><disk-image id="a.img" size="0"/></software>
      <extra><attr name="ssh-key-1" value="key"/><attr name="name" value="lab"/></extra>
    </lease>""";
    private static final LeaseRequest EXPECTED = new LeaseRequest(
            7,
            Timing.byDeadline(NOON - 60, NOON, 3600, NOON - 60 + 5 * 3600),
            Nodes.of(2, Capacity.of(150, 512)),
            true,
            "",
            new DiskImage("a.img", 0),
            Map.of("name", "lab", "ssh-key-1", "key"));

    private static LeaseSpec json(String text) {
        return LeaseJson.read(
                new JsonFields(
                        Json.object(text.replace('\'', '"').getBytes(UTF_8)),
                        LeaseJson.fields().toList()),
                MADRID);
    }

    @Test
    void xmlJsonAndATemplateSayTheSame() {
        LeaseSpec template = TemplateFile.read(Path.of("t"), """
    NAME = lab
    CPU = 1.5
    MEMORY = 512
    DISK = [ IMAGE = a.img ]
    CONTEXT = [ SSH_PUBLIC_KEY = key ]
    HAIZEA = [ start = "2027-03-01 12:00", duration = 1h, deadline = +5h, preemptible = yes, group_size = 2 ]
    """, MADRID);
        LeaseSpec json = json("""
    {'vms': 2, 'cpu': 1.5, 'memory': 512, 'start': '2027-03-01 12:00', 'duration': '1h', 'deadline': '+5h',
     'preemptible': true, 'image': 'a.img', 'name': 'lab', 'ssh_keys': ['key']}""");

        assertThat(Stream.of(LeaseXml.read(XML, MADRID), json, template).map(lease -> lease.toRequest(7, NOON - 60)))
                .hasSize(3)
                .containsOnly(EXPECTED);
    }

    @Test
    void jaxbBindsTheSameLease() throws JAXBException {
        LeaseXml bound = (LeaseXml) JAXBContext.newInstance(LeaseXml.class, WorkloadXml.class)
                .createUnmarshaller()
                .unmarshal(new StringReader(XML));

        assertThat(bound.toSpec(time -> When.time(time).in(MADRID)).toRequest(7, NOON - 60))
                .isEqualTo(EXPECTED);
    }

    @Test
    void whatIsNotSaidHasOneDefault() {
        LeaseRequest usual = LeaseRequest.of(1, Timing.bestEffort(0, 60), Nodes.of(1, Capacity.of(100, 1024)), false);

        assertThat(json("{'duration': 60, 'resources': {}, 'node_sets': [], 'ssh_keys': []}")
                        .toRequest(1, 0))
                .isEqualTo(usual);
        assertThat(new HaizeaAttribute(List.of(Map.of("duration", "1m")), MADRID)
                        .lease()
                        .build()
                        .toRequest(1, 0))
                .isEqualTo(usual);
    }

    /** The commands send their leases as JSON, so a component that JSON lacks would be lost. */
    @Test
    void jsonCarriesEveryComponent() throws ReflectiveOperationException {
        LeaseSpec full = LeaseSpec.builder()
                .nodes(new Nodes(List.of(
                        new NodeSet(1, Capacity.of(33, 1)), new NodeSet(1, new Capacity(Map.of("Net in", 5L))))))
                .start(When.at(NOON))
                .seconds(90_061)
                .deadline(When.after(200_000))
                .preemptible(true)
                .user("ann")
                .image("a.img")
                .imageMegabytes(600)
                .name("<lab>\n")
                .sshKeys(List.of("all"))
                .sshKeysEach(List.of("one", "two"))
                .fromLease(3)
                .extras(Map.of("work", "5"))
                .build();
        LeaseSpec least = LeaseSpec.builder().seconds(1).build();

        for (RecordComponent component : LeaseSpec.class.getRecordComponents()) {
            assertThat(component.getAccessor().invoke(full))
                    .as("this test must set " + component)
                    .isNotEqualTo(component.getAccessor().invoke(least));
        }
        assertThat(json(Json.write(LeaseJsonWriter.write(full)))).isEqualTo(full);
        assertThat(json(Json.write(LeaseJsonWriter.write(least)))).isEqualTo(least);
    }

    @Test
    void aLocalTimeInAFileIsLeftToTheServersZone() {
        LeaseSpec sent = new XmlBinder("lease.xml", warning -> {})
                .read(XML, LeaseXml.class)
                .toSpec(When::time);

        assertThat(json(Json.write(LeaseJsonWriter.write(sent))).toRequest(7, NOON - 60))
                .isEqualTo(EXPECTED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    'vms': 0                                      | vms is '0': expected a whole number from 1 to 1000000
    'vms': []                                     | vms is '[]': expected a single value
    'start': '2027-03-28 02:30'                   | start is '2027-03-28 02:30': the clocks in Europe/Madrid skip
    'name': 'a\\u0001'                             | it has a character that XML cannot carry
    'resources': {'GPU': 1, 'gpu': 2}             | gpu is given twice
    'resources': {'GPU': null}                    | expected a single value
    'extras': {'work': 'much'}                    | extras is '{work=much}': expected a number
    'node_sets': [{'vms': 1}]                     | resources is missing
    'node_sets': [7]                              | expected an object
    'node_sets': [{'vms': 1, 'resources': {'CPU': 1}}], 'cpu': 1 | node sets describe all the VMs
    'ssh_keys_each': ['a', 'b'], 'vms': 3         | 2 keys for 3 VMs
    'image_size': 5                               | but no image
    'xml': '<lease/>'                             | xml describes the whole lease
    """)
    void aMistakeInJsonIsNamed(String fields, String message) {
        assertThatThrownBy(() -> json("{'duration': 60, " + fields + "}"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }
}
