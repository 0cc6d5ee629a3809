tools:
  read_payroll: { effect: read }
