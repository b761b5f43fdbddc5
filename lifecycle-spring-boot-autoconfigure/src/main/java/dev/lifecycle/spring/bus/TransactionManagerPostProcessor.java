package dev.lifecycle.spring.bus;

import dev.lifecycle.spring.internal.Transactions;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;

/** Adds {@link TransactionBackpressure} to each transaction manager, the application's own too, before it is used. */
final class TransactionManagerPostProcessor implements BeanPostProcessor, PriorityOrdered {

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (Transactions.AVAILABLE) {
            TransactionBackpressure.listenTo(bean);
        }
        return bean;
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
