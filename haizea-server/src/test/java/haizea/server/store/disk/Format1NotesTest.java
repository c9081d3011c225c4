package haizea.server.store.disk;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.enactment.model.Stored;
import haizea.formats.records.Counter;
import haizea.formats.records.RecordKey;
import haizea.formats.records.RecordType;
import haizea.server.engine.Idempotency;
import haizea.server.events.RunConfirmations;
import haizea.server.store.RecordSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The notes that no sample has. */
class Format1NotesTest {
    private static RecordSet convert(String key, String text) {
        return RecordSet.EMPTY.with(List.of(Format1Notes.record(key, text.replace('\'', '"'))));
    }

    static Stream<Arguments> notes() {
        return Stream.of(
                Arguments.of("last-id", "41", Stored.LAST_LEASE, new Counter(41)),
                Arguments.of("restored", "all", Stored.RESTORED, Stored.Restored.NONE_HEARD),
                Arguments.of("restored", "a, b", Stored.RESTORED, new Stored.Restored(List.of("a", "b"))),
                Arguments.of(
                        "unconfirmed/7",
                        "start",
                        RunConfirmations.UNCONFIRMED.key(7),
                        new RunConfirmations.Unconfirmed(true, "")),
                Arguments.of(
                        "unconfirmed/7",
                        "move hosts 1-2",
                        RunConfirmations.UNCONFIRMED.key(7),
                        new RunConfirmations.Unconfirmed(false, "hosts 1-2")),
                Arguments.of(
                        "key/a/b c/d",
                        "{'time':1,'digest':'d','firstId':2,'count':3}",
                        Idempotency.ANSWERS.key("a/b c/d"),
                        new Idempotency.Answer(1, "d", 2, 3)),
                Arguments.of(
                        "hosts",
                        "{'hosts':[{'name':'a','capacity':{'CPU':150},'saveRate':1.5,'restoreRate':2.5}]}",
                        Stored.HOSTS,
                        new Stored.Hosts(List.of(new Stored.Host("a", Map.of("CPU", 150L), 1.5, 2.5)))),
                Arguments.of(
                        "vms/12",
                        "{'vms':[{'name':'n','phase':'SAVING','host':'a','target':'b','hasRun':true,'mayHaveRun':true,'saved':true,'crashes':2,'leftOn':['c'],'lostOn':['d'],'interrupted':null}],'consolePassword':'p','failures':1,'finishedAt':9,'incidents':[{'time':8,'text':'t'}]}",
                        Stored.VMS.key(12),
                        new Stored.Vms(
                                List.of(new Stored.Vm(
                                        "n", "SAVING", "a", "b", true, true, true, 2, List.of("d"), false)),
                                1,
                                9,
                                List.of(new Stored.Incident(8, "t")),
                                false)),
                Arguments.of(
                        "opennebula/30",
                        "4 9f",
                        RecordType.byId("opennebula-vm", Map.class).key(30),
                        Map.of("lease", 4, "digest", "9f")),
                Arguments.of(
                        "opennebula-host/0",
                        "node 1",
                        RecordType.byId("opennebula-host", Map.class).key(0),
                        Map.of("name", "node 1")));
    }

    @ParameterizedTest
    @MethodSource("notes")
    void becomesItsRecord(String key, String text, RecordKey<?> record, Object value) {
        RecordSet records = convert(key, text);

        assertThat(records.get(record).orElseThrow()).isEqualTo(value);
        assertThat(records.with(List.of(Format1Notes.record(key, ""))).size()).isZero();
    }
}
