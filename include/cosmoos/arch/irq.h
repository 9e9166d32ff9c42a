/* Masking this processor's interrupts. */
#ifndef ARCH_IRQ_H
#define ARCH_IRQ_H

typedef unsigned long arch_irq_state_t;

/* Masks them, and gives the state before. */
arch_irq_state_t arch_irq_save(void);
void arch_irq_restore(arch_irq_state_t saved);

#endif
