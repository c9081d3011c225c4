package haizea.server.store;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.enactment.model.Stored;
import haizea.formats.io.Json;
import haizea.server.engine.Idempotency;
import haizea.server.engine.MaintenanceNotes;
import haizea.server.service.SubmissionService;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each kind of note as the first format has it. A field that is renamed would otherwise be lost without a word. */
class NoteFormatTest {
    static Stream<Arguments> notes() {
        return Stream.of(
                Arguments.of(
                        "{'hosts':[{'name':'a','capacity':{'CPU':150},'saveRate':1.5,'restoreRate':2.5}]}",
                        new Stored.Hosts(List.of(new Stored.Host("a", Map.of("CPU", 150L), 1.5, 2.5)))),
                Arguments.of(
                        "{'vms':[{'name':'n','phase':'SAVING','host':'a','target':'b','hasRun':true,'mayHaveRun':true,'saved':true,'crashes':2,'leftOn':['c']}],'consolePassword':'p','failures':1,'finishedAt':9,'incidents':[{'time':8,'text':'t'}]}",
                        new Stored.Vms(
                                List.of(new Stored.Vm("n", "SAVING", "a", "b", true, true, true, 2, List.of(), null)),
                                1,
                                9,
                                List.of(new Stored.Incident(8, "t")),
                                null)),
                Arguments.of(
                        "{'name':'n','phase':'UP','host':'a','target':'','hasRun':true,'mayHaveRun':false,'saved':false,'crashes':0,'leftOn':[],'lostOn':['b']}",
                        new Stored.Vm("n", "UP", "a", "", true, false, false, 0, List.of("b"), null)),
                Arguments.of(
                        "{'id':1,'hosts':['a'],'start':2,'end':3,'reason':'r'}",
                        new MaintenanceNotes.Note(1, List.of("a"), 2, 3, "r")),
                Arguments.of("{'time':1,'digest':'d','firstId':2,'count':3}", new Idempotency.Note(1, "d", 2, 3)),
                Arguments.of(
                        "{'rule':'daily','zone':'UTC','count':3}", new SubmissionService.Series("daily", "UTC", 3)));
    }

    @ParameterizedTest
    @MethodSource("notes")
    void isReadWhole(String text, Object note) {
        assertThat(Json.read(note.getClass(), text.replace('\'', '"'))).isEqualTo(note);
    }
}
