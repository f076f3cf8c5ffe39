# Runs a study in four shards as an indexed Job. It needs an image with whatholds, sh and CA certificates, and:
#
#   kubectl create configmap whatholds-study --from-file=study.toml
#   kubectl create secret generic whatholds-key --from-file=MODEL_API_KEY=key.txt
#
# When the Job is complete, run this wherever the volume is mounted:
#
#   whatholds merge /runs/shard-* --out /runs/whole
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: whatholds-runs
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 2Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: whatholds-study
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  # A shard that exits 3 is started again, and goes on from its folder with a fresh spending cap.
  backoffLimitPerIndex: 2
  podFailurePolicy:
    rules:
      # Bad input is the same in every shard and on every try.
      - action: FailJob
        onExitCodes:
          operator: In
          values: [1]
  template:
    spec:
      restartPolicy: Never
      # Long enough for the requests in flight to finish and be cached.
      terminationGracePeriodSeconds: 300
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
      containers:
        - name: shard
          image: registry.example/whatholds:0.1.0
          command: [sh, -c]
          # Kubernetes counts from 0. Each shard has a cache of its own, since machines cannot share a SQLite file.
          args:
            - |
              index=`expr "$JOB_COMPLETION_INDEX" + 1`
              export WHATHOLDS_CACHE_DIR="/runs/cache-$index"
              exec whatholds run /study/study.toml --shard "$index/4" --out "/runs/shard-$index"
          envFrom:
            - secretRef:
                name: whatholds-key
          resources:
            requests:
              cpu: 500m
              memory: 512Mi
          volumeMounts:
            - name: study
              mountPath: /study
              readOnly: true
            - name: runs
              mountPath: /runs
      volumes:
        - name: study
          configMap:
            name: whatholds-study
        - name: runs
          persistentVolumeClaim:
            claimName: whatholds-runs
