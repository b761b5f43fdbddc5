package dev.lifecycle.spring.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTests {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://ada:hunter2@example.org:8/a?x=1&y=2#hunter2 | https://example.org:8/a?x=***&y=***
            https://hooks.example.org/services/T01/B02/hunter2Hunter2hunter2 | https://hooks.example.org/services/T01/B02/***
            https://example.org/api/webhooks/1234567890123456789/hunter2hunter2-hunter2 | https://example.org/api/webhooks/1234567890123456789/***
            https://example.org/reset-password/0b6f1c2e-7d4a-4c1b-9e55-3a1f2b3c4d5e/ | https://example.org/reset-password/***/
            https://example.org/a/eyJhunter2hunter2.hunter2hunter2.hunter2/b | https://example.org/a/***/b
            https://example.org/orders/0b6f1c2e-7d4a-4c1b-9e55-3a1f2b3c4d5e | https://example.org/orders/0b6f1c2e-7d4a-4c1b-9e55-3a1f2b3c4d5e
            https://example.org/webhooks/payment-notifications | https://example.org/webhooks/payment-notifications
            https://example.org/keyboards/AnnualReport2024Final.pdf | https://example.org/keyboards/AnnualReport2024Final.pdf
            https://ada:hunter2@under_score/a                   | https://under_score/a
            https://example.org/file/bot1%3Ahunter2/a.jpg       | https://example.org/file/bot1%3A***/a.jpg
            https://example.org/bottles/12:30?aHVudGVyMg==      | https://example.org/bottles/12:30?***
            https://example.org/a:b/xoxb-1-hunter2hunter2hunter2hunter2hunter2 | https://example.org/a:b/xoxb-***
            https://example.org/hook/123456:hunter2hunter2hunter2hunter2hunter2 | https://example.org/hook/123456:***
            """)
    void aUrlLosesItsSecretsAndNothingElse(URI url, String shown) {
        assertThat(Secrets.inUrl(url)).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lifecycle.telegram.token | hunter2                            | ***
            shop.apiKey              | hunter2                            | ***
            shop.signing-keys[0]     | hunter2                            | ***
            shop.DB_PASSWORD         | hunter2                            | ***
            shop.alerts | https://hooks.example.org/T01/hunter2Hunter2hunter2 | https://hooks.example.org/T01/***
            shop.payments | sk_test_hunter2hunter2hunter2 | ***
            shop.signer | -----BEGIN RSA PRIVATE KEY----- hunter2 | ***
            shop.keyboard            | qwerty                             | qwerty
            shop.contact             | ada@example.org, really?           | ada@example.org, really?
            shop.cache               | redis://ada:hun@ter/2@cache:1      | redis://***@cache:1
            shop.db                  | jdbc:postgresql://db/a?sig=hunter2 | jdbc:postgresql://db/a?sig=***
            shop.db                  | Server=db;Password=hunter2;Port=1  | Server=db;Password=***;Port=1
            """)
    void aPropertyIsMaskedByItsKeyOrInPart(String key, String value, String shown) {
        assertThat(Secrets.inProperty(key, value)).isEqualTo(shown);
    }

    @Test
    void aServersPathLosesItsCode() {
        assertThat(Secrets.inPath("/invite/hunter2Hunter2hunter2/accept")).isEqualTo("/invite/***/accept");
    }
}
