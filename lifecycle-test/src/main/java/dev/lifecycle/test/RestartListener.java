package dev.lifecycle.test;

import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;

/** Tells a context's {@link SpringWiring} which test runs in it, as only through that can the context be replaced. */
final class RestartListener implements TestExecutionListener {

    @Override
    public void beforeTestMethod(TestContext test) {
        if (test.hasApplicationContext()) {
            test.getApplicationContext().getBeanProvider(SpringWiring.class).ifAvailable(wiring -> wiring.runs(test));
        }
    }
}
