package haizea.formats.xmlrpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class XmlRpcTest {
    private static Call call(String parameters) {
        String xml = "<methodCall><methodName>m</methodName><params>" + parameters + "</params></methodCall>";
        return XmlRpcReader.call(new ByteArrayInputStream(xml.getBytes(UTF_8)));
    }

    private static Object randomValue(Random random, int depth) {
        return switch (random.nextInt(depth < 4 ? 7 : 5)) {
            case 0 -> null;
            case 1 -> random.nextBoolean();
            case 2 -> random.nextLong() >> random.nextInt(64);
            case 3 -> random.nextGaussian() * 1e-7;
            case 4 -> List.of("", " <a&b> ]]> ", "line\r\nend", "señor 😀").get(random.nextInt(4));
            case 5 ->
                Stream.generate(() -> randomValue(random, depth + 1))
                        .limit(random.nextInt(4))
                        .toList();
            default -> Collections.singletonMap("<key>", randomValue(random, depth + 1));
        };
    }

    @Test
    void readsWhatItWrites() {
        Random random = new Random(1);
        for (int round = 0; round < 1000; round++) {
            Object value = randomValue(random, 0);
            Call call = new Call("a.b", Arrays.asList(value, 7L));

            assertThat(XmlRpcReader.call(new ByteArrayInputStream(XmlRpcWriter.call(call))))
                    .isEqualTo(call);
            assertThat(XmlRpcReader.response(new ByteArrayInputStream(XmlRpcWriter.response(value))))
                    .isEqualTo(value);
        }
    }

    @Test
    void readsTheOtherSpellingsOfTheSpecification() {
        Call call = call("<param><value> bare </value></param><param><value>\n<i4> -3 </i4>\n</value></param>"
                + "<param><value><base64>aGk=</base64></value></param>");

        assertThat(call.parameters().toArray()).containsExactly(" bare ", -3L, "hi".getBytes(UTF_8));
    }

    @Test
    void aFaultKeepsItsCodeAndText() {
        byte[] fault = XmlRpcWriter.fault(new Fault(404, "no <such> lease"));

        assertThatThrownBy(() -> XmlRpcReader.response(new ByteArrayInputStream(fault)))
                .hasMessage("no <such> lease")
                .isInstanceOfSatisfying(
                        Fault.class, thrown -> assertThat(thrown.code()).isEqualTo(404));
    }

    @Test
    void refusesDeepNestingAndEntities() {
        assertThatThrownBy(() -> call("<param>" + "<value><array><data>".repeat(5000)))
                .hasMessageContaining("more than 32 deep");
        assertThatThrownBy(() -> call("<param><value>&x;</value></param>")).isInstanceOf(Fault.class);
    }

    @Test
    void aDamagedCallGivesACallOrAFault() {
        Random random = new Random(2);
        int faults = 0;
        for (int round = 0; round < 5000; round++) {
            byte[] bytes = XmlRpcWriter.call(new Call("m", Collections.singletonList(randomValue(random, 0))));
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            try {
                XmlRpcReader.call(new ByteArrayInputStream(bytes));
            } catch (Fault fault) {
                assertThat(fault.code()).isEqualTo(Fault.MALFORMED);
                faults++;
            }
        }

        assertThat(faults).isBetween(1000, 4999);
    }
}
