package example;

import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.stereotype.Component;

/** Stands in for a mail server, which is down while the file mail-is-down exists. */
@Component
class Mailer {

    void send(String email, String text) {
        if (Files.exists(Path.of("mail-is-down"))) {
            throw new IllegalStateException("The mail server is down");
        }
        System.out.println("Mail to " + email + ": " + text);
    }
}
